"""The inputs of everyday.py. Each workload fills a folder, and gives the arguments to run there."""

from collections.abc import Callable, Iterable
from pathlib import Path

from graphs import (
    FLOAT,
    INPUT,
    KERNEL,
    MATRIX,
    PRODUCER_VERSION,
    T,
    after,
    attr,
    blob,
    node,
    number,
    ref_variable,
    shape_proto,
    text,
    type_attr,
    types_attr,
)

STRING = 7
VERIFY = ["fix", "model.pb", "-o", "fixed", "--verify"]


def graph(names: Iterable[str], *nodes: bytes) -> bytes:
    """These nodes, with the input `x` and a ref variable for each name."""
    state = (ref_variable(name, MATRIX, KERNEL, name) for name in names)
    return b"".join([INPUT, *state, *nodes, blob(4, number(1, PRODUCER_VERSION))])


def strings(name: str, values: list[str], dims: list[int]) -> bytes:
    tensor = number(1, STRING) + blob(2, shape_proto(dims)) + b"".join(text(8, v) for v in values)
    return node(name, "Const", (), type_attr("dtype", STRING) + attr("value", blob(8, tensor)))


def variables(count: int) -> bytes:
    return graph(f"v{k}" for k in range(count))


def saved_variables(count: int) -> bytes:
    """One op takes them all, so each fix changes that op."""
    names = [f"v{k}" for k in range(count)]
    inputs = ["path", "names", "slices", *names]
    return graph(
        names,
        strings("path", ["model"], []),
        strings("names", names, [count]),
        strings("slices", [""] * count, [count]),
        node("save", "SaveV2", inputs, types_attr("dtypes", *[FLOAT] * count)),
    )


def signatures(folder: Path, count: int) -> list[str]:
    """A SavedModel with a signature and a variable for each head."""

    def port(field: int, name: str) -> bytes:
        tensor = text(1, f"{name}:0") + number(2, FLOAT) + blob(3, shape_proto(MATRIX))
        return blob(field, text(1, name) + blob(2, tensor))

    heads = range(count)
    nodes = (node(f"y{k}", "Mul", ("x", f"w{k}/read"), T) for k in heads)
    meta = blob(1, text(4, "serve")) + blob(2, graph((f"w{k}" for k in heads), *nodes))
    for k in heads:
        meta += blob(5, text(1, f"y{k}") + blob(2, port(1, "x") + port(2, f"y{k}")))
    (folder / "model.pb").write_bytes(number(1, 1) + blob(2, meta))
    return [*VERIFY, "--ignore", "order-uninitialized"]  # It has no checkpoint.


def layers(scope: str, count: int) -> list[bytes]:
    """From `x` to SCOPE/h<count>, all with the weight `w`."""
    names = ["x", *(f"{scope}/h{k + 1}" for k in range(count))]
    return [node(names[k + 1], "Mul", (names[k], "w/read"), T) for k in range(count)]


def unrolled(folder: Path, steps: int) -> list[str]:
    update = node("train", "AssignSub", ("w", f"rnn/h{steps}"), T)
    (folder / "model.pb").write_bytes(graph(["w"], *layers("rnn", steps), update))
    return VERIFY


def towers(folder: Path, count: int) -> list[str]:
    """They all update one moving average, as batch normalisation does."""
    nodes = [node("train", "NoOp", after(f"t{t}/update" for t in range(count)))]
    for t in range(count):
        nodes += layers(f"t{t}", 20)
        nodes.append(node(f"t{t}/change", "Sub", ("mean/read", f"t{t}/h20"), T))
        nodes.append(node(f"t{t}/update", "AssignSub", ("mean", f"t{t}/change"), T))
    (folder / "model.pb").write_bytes(graph(["w", "mean"], *nodes))
    return ["check", "model.pb", "--confirm"]


def overrides(folder: Path, count: int) -> list[str]:
    """A store of models, each with an override of its own."""
    for k in range(count):
        (folder / f"m{k}.pb").write_bytes(variables(1))
    entries = (
        f'[[overrides]]\npaths = ["m{k}.pb"]\nignore = ["ref-variable"]\n' for k in range(count)
    )
    (folder / "tf-tidy.toml").write_text("".join(entries))
    return ["check", ".", "-j", "1"]


WORKLOADS: dict[str, tuple[Callable[[Path, int], list[str]], int]] = {
    "`fix --verify`, 60 signatures": (signatures, 60),
    "`fix --verify`, an RNN of 600 steps": (unrolled, 600),
    "`check --confirm`, 60 towers": (towers, 60),
    "`check`, 400 models with overrides": (overrides, 400),
}
