"""Usage: nests.py FOLDER SEED COUNT

Builds random nests of conds and loops as TensorFlow 1 does, has `fix` convert each, and holds what
the result computes to what Python does.
"""

import json
import random
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "backend/Inputs"))
from graph import spell_graph

OLD_OPS = ("Switch", "Merge", "Enter", "Exit", "NextIteration", "TensorArrayV3")
MODULUS = 101


def expression(rng, names, depth):
    """A tree over the integers in `names`."""
    kind = rng.choice(
        ["leaf", "mix", "cond", "cond", "loop", "array", "count"] if depth else ["leaf"]
    )
    if kind == "leaf":
        return rng.choice([*names, rng.randrange(9)])
    inner = [*names, f"v{depth}", f"i{depth}"] if kind in ("loop", "array") else names
    parts = [expression(rng, scope, depth - 1) for scope in (names, names, inner)]
    return (kind, depth, *parts)


def evaluate(tree, values, state):
    if not isinstance(tree, tuple):
        return values.get(tree, tree)
    kind, depth, *parts = tree
    first = evaluate(parts[0], values, state)
    if kind == "cond":
        return evaluate(parts[1 if first % 2 == 0 else 2], values, state)
    second = evaluate(parts[1], values, state)
    if kind in ("mix", "count"):
        state["count"] += first if kind == "count" else 0
        return (first * second + evaluate(parts[2], values, state)) % MODULUS
    total = 0
    for index in range(first % 3):
        step = evaluate(parts[2], values | {f"v{depth}": second, f"i{depth}": index}, state)
        second = (second + step) % MODULUS
        total += second
    return total % MODULUS if kind == "array" else second


class Scope:
    """The graph, a branch or a loop. A tensor from outside comes in through `gate`."""

    def __init__(self, lines, outer=None, gate=None, pivot=None):
        self.lines, self.outer, self.gate, self.pivot = lines, outer, gate, pivot
        self.own = {}

    def raw(self, op, inputs, attributes=""):
        name = f"n{len(self.lines)}"
        self.lines.append(f"{name} = {op}({', '.join(inputs)}) {attributes}")
        return name

    def adopt(self, tensor):
        self.own[tensor] = tensor
        return tensor

    def take(self, tensor, dtype="int32"):
        if tensor not in self.own and self.outer:
            self.own[tensor] = self.gate(self.outer.take(tensor, dtype), dtype)
        return self.own.get(tensor, tensor)

    def op(self, op, *inputs, attributes="T=int32", after=()):
        taken = [self.take(*(each if isinstance(each, tuple) else (each,))) for each in inputs]
        waits = [f"^{node}" for node in (*after, *([self.pivot] if self.pivot else []))]
        return self.adopt(self.raw(op, taken + waits, attributes))

    def constant(self, value):
        return self.op("Const", attributes=f"dtype=int32 value={value}")

    def modulo(self, tensor, modulus=MODULUS):
        return self.op("FloorMod", tensor, self.constant(modulus))


def build_cond(scope, chooser, branches, values):
    predicate = scope.op("Equal", scope.modulo(chooser, 2), scope.constant(0))
    marks = scope.raw("Switch", [predicate, predicate], "T=bool")
    results = []
    for port, tree in zip((1, 0), branches, strict=True):

        def gate(tensor, dtype, port=port):
            return f"{scope.raw('Switch', [tensor, predicate], f'T={dtype}')}:{port}"

        branch = Scope(
            scope.lines, scope, gate, scope.raw("Identity", [f"{marks}:{port}"], "T=bool")
        )
        results.append(branch.take(build(branch, tree, values)))
    return scope.adopt(scope.raw("Merge", results, "T=int32 N=2"))


def build_loop(scope, depth, trips, start, tree, values, has_array):
    frame = f"frame_name='loop{len(scope.lines)}'"
    starts = [(scope.constant(0), "int32"), (scope.take(start), "int32")]
    if has_array:
        array = scope.op("TensorArrayV3", trips, attributes="dtype=int32 element_shape=<>")
        starts.append((scope.adopt(f"{array}:1"), "float"))

    def gate(tensor, dtype):
        return scope.raw("Enter", [tensor], f"T={dtype} {frame} is_constant=True")

    loop = Scope(scope.lines, scope, gate)
    merges = []
    for tensor, dtype in starts:
        enter = scope.raw("Enter", [tensor], f"T={dtype} {frame}")
        merges.append(loop.adopt(loop.raw("Merge", [enter, f"{enter}next"], f"T={dtype} N=2")))
    go = loop.raw("LoopCond", [loop.op("Less", merges[0], trips)])
    switches = [
        loop.raw("Switch", [m, go], f"T={t}") for m, (_, t) in zip(merges, starts, strict=True)
    ]
    index, value, *flow = (loop.adopt(f"{switch}:1") for switch in switches)
    loop.pivot = loop.raw("Identity", [index], "T=int32")

    step = build(loop, tree, values | {f"v{depth}": value, f"i{depth}": index})
    nexts = [loop.op("Add", index, loop.constant(1)), loop.modulo(loop.op("Add", value, step))]
    if has_array:
        nexts.append(loop.op("TensorArrayWriteV3", (array, "resource"), index, nexts[1], flow[0]))
    for merge, tensor, (_, dtype) in zip(merges, nexts, starts, strict=True):
        scope.lines.append(f"n{int(merge[1:]) - 1}next = NextIteration({tensor}) T={dtype}")
    result = scope.adopt(scope.raw("Exit", [switches[-1]], f"T={starts[-1][1]}"))
    if not has_array:
        return result
    indices = scope.op("Range", scope.constant(0), trips, scope.constant(1), attributes="")
    rows = scope.op(
        "TensorArrayGatherV3", array, indices, result, attributes="dtype=int32 element_shape=<>"
    )
    return scope.modulo(scope.op("Sum", rows, scope.constant(0)))


def build(scope, tree, values):
    if not isinstance(tree, tuple):
        return values[tree] if tree in values else scope.constant(tree)
    kind, depth, *parts = tree
    first = build(scope, parts[0], values)
    if kind == "cond":
        return build_cond(scope, first, parts[1:], values)
    second = build(scope, parts[1], values)
    if kind in ("loop", "array"):
        return build_loop(
            scope, depth, scope.modulo(first, 3), second, parts[2], values, kind == "array"
        )
    after = []
    if kind == "count":
        after = [
            scope.op("AssignAddVariableOp", ("count", "resource"), first, attributes="dtype=int32")
        ]
    product = scope.op("Mul", first, second, after=after)
    return scope.modulo(scope.op("Add", product, build(scope, parts[2], values)))


def tidy(*arguments):
    done = subprocess.run(["tf-tidy", *map(str, arguments)], capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{arguments}\n{done.stdout}{done.stderr}")


def try_program(rng, folder):
    tree = ("mix", 0, *(expression(rng, ["a", "b"], 3) for _ in range(2)), 0)
    values = {"a": rng.randrange(MODULUS), "b": rng.randrange(MODULUS)}
    state = {"count": 0}
    wanted = [evaluate(tree, values, state), state["count"]]

    lines = [f"{name} = Const() dtype=int32 value={value}" for name, value in values.items()]
    lines += [
        "count = VarHandleOp() dtype=int32 shape=<> shared_name='count'",
        "zero = Const() dtype=int32 value=0",
        "init = AssignVariableOp(count, zero) dtype=int32",
        "total = ReadVariableOp(count) dtype=int32",
    ]
    result = build(Scope(lines), tree, {"a": "a", "b": "b"})
    lines.append(f"y = Identity({result}) T=int32")
    old, new, scenario = folder / "old.pbtxt", folder / "new.pbtxt", folder / "steps.json"
    old.write_text(spell_graph(lines))
    steps = [{"run": ["init"]}, {"fetch": ["y:0"]}, {"fetch": ["total:0"]}]
    scenario.write_text(json.dumps({"steps": steps}))

    tidy("fix", old, "-o", new, "--select", "graph-v1-control-flow", "--fetch", "y")
    tidy("run", new, "--scenario", scenario, "-o", folder / "out")
    files = (folder / "out" / f"step{step}-0.npy" for step in (1, 2))
    got = [int.from_bytes(file.read_bytes()[-4:], "little") for file in files]
    if got != wanted:
        sys.exit(f"{tree} gives {got}, and not {wanted}")
    return not any(f'op: "{op}"' in new.read_text() for op in OLD_OPS)


if __name__ == "__main__":
    place, seed, count = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    place.mkdir(parents=True, exist_ok=True)
    whole = sum(try_program(random.Random(f"{seed}/{k}"), place) for k in range(count))
    print(f"{count} programs agree; {whole} were converted whole")
