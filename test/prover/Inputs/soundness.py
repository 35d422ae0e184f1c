"""Usage: soundness.py SCRATCH FIRST_SEED PROGRAMS MUTANTS [--count-differing]

Migrates random programs, in whole or in part, and damages each result. Whatever `prove` accepts
must have no outcome, under any schedule, that the original lacks.
"""

import copy
import random
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from graphs import Node, from_text, to_text
from interpreter import WRITES, behaviours, parse, refines
from programs import random_program

RESOURCE = {"T": "type: DT_RESOURCE"}
DTYPE = {"dtype": "type: DT_FLOAT"}


def drop_edge(nodes, rng):
    node, edge = rng.choice([(n, i) for n in nodes for i in n.inputs if i[0] == "^"])
    node.inputs.remove(edge)


def add_edge(nodes, rng):
    users = [node for node in nodes if node.inputs]
    rng.choice(users).inputs.append(f"^{rng.choice(users).name}")


def move_read(nodes, rng):
    """Gives a user another read of the same variable, or moves a read to another's place."""
    by_name = {node.name: node for node in nodes}

    def variable_of(node):
        return variable_of(by_name[parse(node.inputs[0])[0]]) if node.inputs else node.name

    reads = [node for node in nodes if node.op == "ReadVariableOp"]
    user, k, old = rng.choice(
        [(n, k, r) for n in nodes for k, i in enumerate(n.inputs) for r in reads if r.name == i]
    )
    new = rng.choice([r for r in reads if r is not old and variable_of(r) == variable_of(old)])
    if rng.random() < 0.5:
        old.inputs = list(new.inputs)
    else:
        user.inputs[k] = new.name
    # The order of the other nodes stays, so that only the version can tell.
    if rng.random() < 0.7:
        user.inputs += [i for i in by_name[old.name].inputs if i[0] == "^" and i not in user.inputs]


def swap_operands(nodes, rng):
    node = rng.choice([n for n in nodes if n.op in ("Add", "Sub", "Mul", "ConcatV2")])
    node.inputs[:2] = node.inputs[1::-1]


def change_constant(nodes, rng):
    attributes = rng.choice([n for n in nodes if n.op == "Const"]).attributes
    attributes["value"] = re.sub(
        r"(float|int)_val: \S+", r"\1_val: 3", attributes["value"], count=1
    )


def change_attribute(nodes, rng):
    changes = {"alpha": "f: 3", "parallel_iterations": "i: 5", "shared_name": 's: "v"'}
    key = rng.choice([key for key in changes if any(key in n.attributes for n in nodes)])
    holders = [node for node in nodes if key in node.attributes]
    for node in holders if key == "parallel_iterations" else [rng.choice(holders)]:
        node.attributes[key] = changes[key]


def bypass_node(nodes, rng):
    """Leaves out a copy, a Reshape, an Identity or a Switch."""
    ops = ("DeepCopy", "Reshape", "Identity", "Switch")
    skipped = {node.name: node for node in nodes if node.op in ops}
    user, k = rng.choice(
        [(n, k) for n in nodes for k, i in enumerate(n.inputs) if i.split(":")[0] in skipped]
    )
    user.inputs[k] = skipped[parse(user.inputs[k])[0]].inputs[0]


MUTATIONS = [
    drop_edge,
    add_edge,
    move_read,
    swap_operands,
    change_constant,
    change_attribute,
    bypass_node,
]


def one_for_one(original):
    """The obvious migration: a read for `v/read`, after each write, and for each user of a ref."""
    by_name = {node.name: node for node in original}
    is_ref = lambda name: by_name[name].op.startswith(("Ref", "VariableV2", "Assign"))  # noqa: E731
    nodes = []
    for node in copy.deepcopy(original):
        takes_ref = node.op.startswith("Ref") or node.op in WRITES
        for k, source in enumerate(node.inputs):
            if source[0] == "^" or not is_ref(parse(source)[0]):
                continue
            if k == 0 and takes_ref:
                continue
            if by_name[parse(source)[0]].op in WRITES:
                continue
            if node.op == "Identity":
                node.op, node.attributes = "ReadVariableOp", DTYPE
            else:
                node.inputs[k] = f"{node.name}/read{k}"
                nodes.append(Node(node.inputs[k], "ReadVariableOp", [source], DTYPE))
        if node.op == "VariableV2":
            node.op = "VarHandleOp"
            node.attributes["shared_name"] = f's: "{node.name}"'
            node.attributes["shape"] = "shape { unknown_rank: true }"
        elif node.op in WRITES:
            nodes.append(Node(f"{node.name}/write", f"{node.op}VariableOp", node.inputs, DTYPE))
            node.op, node.attributes = "ReadVariableOp", DTYPE
            node.inputs = [node.inputs[0], f"^{node.name}/write"]
        elif takes_ref:
            node.op, node.attributes = node.op.removeprefix("Ref"), node.attributes | RESOURCE
        nodes.append(node)
    return nodes


def tidy(*arguments):
    done = subprocess.run(["tf-tidy", *arguments], capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(f"tf-tidy {' '.join(map(str, arguments))} failed: {done.stderr}")
    return done


class Trial:
    def __init__(self, folder, seed, counts_differing):
        self.rng, self.counts_differing = random.Random(seed), counts_differing
        self.original = random_program(self.rng)
        self.path, self.other = folder / f"{seed}.pbtxt", folder / f"{seed}-other.pbtxt"
        self.path.write_text(to_text(self.original))
        self.expected = behaviours(self.original)
        self.tally, self.faults, self.seen = Counter(), [], set()

    def judge(self, nodes, kind):
        """Returns whether it is proved."""
        text = to_text(nodes)
        if text in self.seen:
            return True
        self.seen.add(text)
        self.other.write_text(text)
        is_proved = tidy("prove", self.path, self.other, "--fetch", "out").returncode == 0
        self.tally[kind, "tried"] += 1
        self.tally[kind, "proved"] += is_proved
        if is_proved and not refines(behaviours(nodes), self.expected):
            self.keep(kind, "is proved, and has an outcome that the original lacks")
        elif not is_proved and self.counts_differing:
            self.tally[kind, "differing"] += self.differs(nodes)
        return is_proved

    def differs(self, nodes):
        if tidy("check", self.other).returncode != 0:
            return False
        return not refines(behaviours(nodes), self.expected)

    def keep(self, kind, fault):
        kept = self.other.rename(self.path.with_suffix(f".{len(self.faults)}.{kind}.pbtxt"))
        self.faults.append(f"{kept} {fault}")

    def fix(self, *flags):
        tidy(
            "fix", self.path, "-o", self.other, "--fetch", "out", "--select", "ref-variable", *flags
        )
        return from_text(self.other.read_text())

    def run(self, mutants):
        chosen = ["--variables", self.rng.choice(["*", "*", "u", "v,w"])]
        safe = self.fix(*chosen)
        self.judge(safe, "safe_fix")
        bases = [safe, self.fix(*chosen, "--unsafe-fixes"), one_for_one(self.original)]
        self.judge(bases[1], "unsafe_fix")
        self.judge(bases[2], "one_for_one")
        for index in range(mutants):
            mutant, mutate = (
                copy.deepcopy(self.rng.choice(bases)),
                MUTATIONS[index % len(MUTATIONS)],
            )
            try:
                mutate(mutant, self.rng)
            except IndexError:  # The program has nothing of that kind.
                continue
            self.judge(mutant, mutate.__name__)


def main(scratch, first_seed, programs, mutants, *flags):
    Path(scratch).mkdir(parents=True, exist_ok=True)
    tally, faults = Counter(), []
    for seed in range(int(first_seed), int(first_seed) + int(programs)):
        trial = Trial(Path(scratch), seed, "--count-differing" in flags)
        trial.run(int(mutants))
        tally.update(trial.tally)
        faults += trial.faults
    for kind in sorted({kind for kind, _ in tally}):
        differing = f", {tally[kind, 'differing']} differing" if flags else ""
        print(f"{kind}: {tally[kind, 'tried']} tried, {tally[kind, 'proved']} proved{differing}")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main(*sys.argv[1:])
