"""Usage: mutate.py SCRATCH PROGRAMS MUTANTS

Fixes random programs and damages each result. A small interpreter of its own tells which mutants
can give other results, in any of many orders; `verify` must catch all of those.
"""

import copy
import math
import operator
import random
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from graphs import from_text, random_program, to_text

WRITES = {
    "AssignVariableOp": lambda _, value: value,
    "AssignAddVariableOp": operator.add,
    "AssignSubVariableOp": operator.sub,
}


def number_in(text):
    return float(re.search(r"(?:float_val|f): (\S+)", text)[1])


def evaluate(node, inputs, state, x):
    if node.op in WRITES:
        state[inputs[0]] = WRITES[node.op](state.get(inputs[0]), inputs[1])
        return None
    return {
        "Placeholder": lambda: x,
        "Const": lambda: number_in(node.attributes["value"]),
        "VarHandleOp": lambda: node.name,
        "ReadVariableOp": lambda: state[inputs[0]],
        "Identity": lambda: inputs[0],
        "NoOp": lambda: None,
        "Add": lambda: sum(inputs),
        "AddN": lambda: sum(inputs),
        "Sub": lambda: inputs[0] - inputs[1],
        "LeakyRelu": lambda: max(inputs[0], inputs[0] * number_in(node.attributes["alpha"])),
    }[node.op]()


def run_step(nodes, root, state, x, rng):
    """Depth first, with the inputs of each node in a random order."""
    values = {}

    def visit(name):
        if name not in values:
            node = nodes[name]
            for source in rng.sample(node.inputs, len(node.inputs)):
                visit(source.lstrip("^"))
            data = [values[source] for source in node.inputs if source[0] != "^"]
            values[name] = evaluate(node, data, state, x)
        return values[name]

    return visit(root)


def results(nodes, rng):
    by_name, state = {node.name: node for node in nodes}, {}
    run_step(by_name, "init", state, None, rng)
    outputs = [run_step(by_name, "out", state, x, rng) for x in (0.7, 0.6)]
    return outputs + [state[name] for name in sorted(state)]


def can_differ(mutant, wanted, rng):
    try:
        return any(
            len(got) != len(wanted)
            or not all(math.isclose(a, b, abs_tol=1e-4) for a, b in zip(got, wanted, strict=True))
            for got in (results(mutant, rng) for _ in range(40))
        )
    except (KeyError, TypeError):  # A variable was left without a value.
        return True


def drop_control_edge(nodes, rng):
    node, edge = rng.choice([(n, i) for n in nodes for i in n.inputs if i[0] == "^"])
    node.inputs.remove(edge)


def move_read(nodes, rng):
    """Makes a reader use the read that stands before every write."""
    reads = {n.name: n for n in nodes if n.op == "ReadVariableOp"}
    node, k = rng.choice([(n, k) for n in nodes for k, i in enumerate(n.inputs) if i in reads])
    handle = reads[node.inputs[k]].inputs[0]
    node.inputs[k] = f"{handle}/read" if f"{handle}/read" in reads else node.inputs[k]


def swap_operands(nodes, rng):
    node = rng.choice([n for n in nodes if n.op in ("Add", "Sub")])
    node.inputs[:2] = node.inputs[1::-1]


def change_attribute(nodes, rng):
    rng.choice([n for n in nodes if n.op == "LeakyRelu"]).attributes["alpha"] = "f: 0.25"


def change_initial_value(nodes, rng):
    attributes = rng.choice([n for n in nodes if n.op == "Const"]).attributes
    attributes["value"] = re.sub(r"float_val: \S+", "float_val: 3", attributes["value"])


MUTATIONS = [drop_control_edge, move_read, swap_operands, change_attribute, change_initial_value]


def verify(original, other):
    command = ["tf-tidy", "verify", original, other]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def main(scratch, programs, mutants):
    folder = Path(scratch)
    folder.mkdir(parents=True, exist_ok=True)
    caught, faults = Counter(), []
    for seed in range(int(programs)):
        rng = random.Random(seed)
        original, fixed = folder / f"{seed}.pbtxt", folder / f"{seed}-fixed.pbtxt"
        original.write_text(to_text(random_program(rng)))
        subprocess.run(["tf-tidy", "fix", original, "-o", fixed], capture_output=True, check=True)
        if verify(original, fixed).returncode != 0:
            faults.append(f"{fixed} is a faithful fix, and does not pass")
        nodes = from_text(fixed.read_text())
        wanted = results(nodes, rng)
        for index in range(int(mutants)):
            mutant, mutate = copy.deepcopy(nodes), MUTATIONS[index % len(MUTATIONS)]
            mutate(mutant, rng)
            if not can_differ(mutant, wanted, rng):
                continue
            path = folder / f"{seed}-{index}-{mutate.__name__}.pbtxt"
            path.write_text(to_text(mutant))
            if verify(original, path).returncode == 1:
                caught[mutate.__name__] += 1
            else:
                faults.append(f"{path} was not caught")
    for name, count in sorted(caught.items()):
        print(f"{name}: {count} caught")
    sys.exit("\n".join(faults) or None)


main(*sys.argv[1:])
