"""Times the jobs beside `check` of a binary file, each as a ratio, in Markdown tables.

Run it in a Python that has TensorFlow, or give --no-tensorflow.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from checking import HERE, Bench, Command, measure, print_header, print_row, ratio
from workloads import WORKLOADS, saved_variables, variables


def compare(bench: Bench, name: str, work: Command, base: Command) -> None:
    ours, theirs = bench.race(work, base)
    print_row(name, ours, theirs, ratio(ours.seconds, theirs.seconds))


def converted(bench: Bench, model: Path, suffix: str) -> Path:
    path = bench.scratch / (model.stem + suffix)
    measure([bench.binary, "convert", model, "-o", path])
    return path


def forms(bench: Bench, texts: list[Path]) -> None:
    def generated(build: Callable[[int], bytes], count: int) -> Path:
        path = bench.scratch / f"{build.__name__}.pb"
        path.write_bytes(build(count))
        return path

    print_header("Work", "Cost", "Against", "Ratio, time")
    plain, saved = generated(variables, 200), generated(saved_variables, 200)
    for model in (converted(bench, m, s) for s in (".mlir", ".pbtxt") for m in (plain, saved)):
        sarif, json = ([*bench.check(model), "--format", form] for form in ("sarif", "json"))
        compare(bench, f"SARIF / JSON, {model.name}", sarif, json)

    for text in [converted(bench, bench.graph("train", 100_000), ".pbtxt"), *texts]:
        binary = converted(bench, text, ".pb")
        compare(bench, f"text / binary, {text.name}", bench.check(text), bench.check(binary))

    for model in (converted(bench, m, ".mlir") for m in (plain, bench.graph("train", 10_000))):
        compare(bench, f"`fix` / `check`, {model.name}", bench.fix(model), bench.check(model))


def growth(bench: Bench) -> None:
    print_header("Work", "Ten times the input", "The input", "Growth, time")
    for name, (prepare, size) in WORKLOADS.items():
        commands: list[Command] = []
        for count in (10 * size, size):
            folder = bench.scratch / f"{prepare.__name__}-{count}"
            folder.mkdir()
            commands.append(["env", "-C", folder, bench.binary, *prepare(folder, count)])
        compare(bench, name, *commands)


def serving(bench: Bench) -> None:
    print_header("SavedModel", "The loader and one request", "`check`", "Ratio, time")
    requests = {"mlp": ["logits", "1", "784"], "inception_v3": ["classes", "1", "299", "299", "3"]}
    for name, request in requests.items():
        folder = bench.scratch / name
        measure([sys.executable, HERE / "models.py", name, request[0], folder])
        peer: Command = [sys.executable, HERE / "tensorflow_serve.py", folder, *request]
        compare(bench, name, peer, bench.check(folder))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("texts", type=Path, nargs="*", help="more .pbtxt graphs to time")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--no-tensorflow", action="store_true")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.binary.resolve(), Path(scratch), Path(scratch), options.repeats)
        forms(bench, options.texts)
        growth(bench)
        if not options.no_tensorflow:
            serving(bench)


if __name__ == "__main__":
    main()
