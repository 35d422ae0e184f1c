"""Runs a step under every schedule of TensorFlow's executor, with its sharing of buffers.

It shares nothing with the prover. A tensor is a tuple of integers, or the buffer of a ref variable.
"""

import functools
import operator
import re
from dataclasses import dataclass
from typing import NamedTuple

MODULUS = 1_000_003
MOST_TRIPS = 2
DEAD = "dead"
WRITES = {"Assign": None, "AssignAdd": operator.add, "AssignSub": operator.sub}
ARITHMETIC = {"Add": operator.add, "AddN": operator.add, "Sub": operator.sub, "Mul": operator.mul}
PASSES_ON = {"Identity", "Reshape", "Enter", "Exit", "NextIteration", "Merge", "Switch", "LoopCond"}


class StepError(Exception):
    pass


@dataclass(frozen=True)
class Slot:
    """A ref or a resource handle."""

    name: str
    is_ref: bool


@dataclass(frozen=True)
class Buffer:
    name: str
    number: int


class Task(NamedTuple):
    """A node in one iteration."""

    op: str
    attributes: dict
    name: str
    inputs: list  # Of (task, port).
    controls: list
    waits: tuple = ()  # Tasks that must have finished, dead or alive.


def parse(source):
    name, _, port = source.lstrip("^").partition(":")
    return name, int(port or 0)


def unroll(nodes, root):
    """The tasks that `root` needs, each after its inputs. There is one loop at most."""
    by_name = {node.name: node for node in nodes}
    needed, pending = {}, [root]
    while pending:
        if (name := pending.pop()) not in needed:
            needed[name] = by_name[name]
            pending += [parse(source)[0] for source in by_name[name].inputs]

    @functools.cache
    def is_inside(name):
        op, sources = needed[name].op, [parse(source)[0] for source in needed[name].inputs]
        return op.endswith("Enter") or (op != "Exit" and any(map(is_inside, sources[:1])))

    repeated = [n for n in needed if is_inside(n) and not needed[n].op.endswith("Enter")]
    is_serial = any(n.attributes.get("parallel_iterations") == "i: 1" for n in needed.values())
    tasks = []

    def append(*fields):
        tasks.append(Task(*fields))
        return len(tasks) - 1

    @functools.cache
    def start_of(trip):
        nexts = [(task(n, trip - 1), 0) for n in repeated if needed[n].op == "NextIteration"]
        earlier = tuple(task(n, trip - 1) for n in repeated) if is_serial else ()
        return append("Start", {}, "", nexts, [], earlier)

    def edge(source, trip):
        name, port = parse(source)
        return task(name, trip if name in repeated else 0), port

    @functools.cache
    def task(name, trip):
        node = needed[name]
        data = [source for source in node.inputs if source[0] != "^"]
        if node.op == "Exit":
            trips = [
                append("Identity", {}, "", [edge(data[0], k)], controls_of(node, k))
                for k in range(MOST_TRIPS + 1)
            ]
            return append("Merge", {}, name, [(each, 0) for each in trips], [])
        controls = controls_of(node, trip)
        if node.op == "Merge" and needed[parse(data[-1])[0]].op == "NextIteration":
            return append(
                "Merge", {}, name, [edge(data[1], trip - 1) if trip else edge(data[0], 0)], controls
            )
        inputs = [edge(source, trip) for source in data]
        return append(
            node.op, node.attributes, name, inputs, controls + ([start_of(trip)] if trip else [])
        )

    def controls_of(node, trip):
        return [edge(source, trip)[0] for source in node.inputs if source[0] == "^"]

    for name in needed:
        for trip in range(MOST_TRIPS + 1 if name in repeated else 1):
            task(name, trip)
    return tasks, task(root, 0)


def elementwise(function, tensors):
    size = max(map(len, tensors))
    if any(len(tensor) not in (1, size) for tensor in tensors):
        raise StepError
    columns = zip(*(tensor * (size // len(tensor)) for tensor in tensors), strict=True)
    return tuple(functools.reduce(function, column) % MODULUS for column in columns)


def numbers_in(text):
    return tuple(int(float(n)) for n in re.findall(r"(?:float_val|int_val|f): (\S+)", text))


class Machine:
    """`state` maps each slot to its tensor, and each buffer to its numbers."""

    def __init__(self, state, feeds):
        self.state, self.feeds = dict(state), feeds

    def content(self, slot):
        if slot not in self.state:
            raise StepError
        return self.state[slot]

    def tensor(self, value):
        return self.content(value) if isinstance(value, Slot) and value.is_ref else value

    def numbers(self, value):
        value = self.tensor(value)
        return self.state[value] if isinstance(value, Buffer) else value

    def write(self, task, slot, value):
        function = WRITES[task.op.removesuffix("VariableOp")]
        old = self.numbers(self.state[slot]) if slot in self.state else None
        new = self.numbers(value)
        is_checked = task.attributes.get("validate_shape", f"b: {str(slot.is_ref).lower()}")
        if function:
            old = self.numbers(self.content(slot))
        if (function or is_checked == "b: true") and old is not None and len(old) != len(new):
            raise StepError
        if function:
            new = elementwise(function, [old, new])
        if not slot.is_ref:
            self.state[slot] = new if function else self.tensor(value)
            return
        if old is None or len(old) != len(new):
            self.state[slot] = Buffer(slot.name, self.state[slot].number + 1 if old else 0)
        self.state[self.state[slot]] = new

    def run(self, task, inputs):
        op = task.op.removeprefix("Ref")
        if op.removesuffix("VariableOp") in WRITES:
            self.write(task, *inputs)
            return inputs[:1]
        if op in PASSES_ON:
            value = inputs[0] if task.op.startswith("Ref") else self.tensor(inputs[0])
            if op == "Switch":
                return [DEAD, value] if self.numbers(inputs[1])[0] else [value, DEAD]
            if op == "Reshape" and self.numbers(inputs[1]) != (len(self.numbers(value)),):
                raise StepError
            return [value]
        return [self.compute(task, inputs)]

    def compute(self, task, inputs):
        attributes, numbers = task.attributes, [self.numbers(value) for value in inputs]
        if task.op in ARITHMETIC:
            return elementwise(ARITHMETIC[task.op], numbers)
        return {
            "Placeholder": lambda: self.feeds[task.name],
            "Const": lambda: numbers_in(attributes["value"]),
            "VariableV2": lambda: Slot(task.name, True),
            "VarHandleOp": lambda: Slot(attributes["shared_name"].split('"')[1], False),
            "ReadVariableOp": lambda: self.content(inputs[0]),
            "VariableShape": lambda: (len(self.numbers(self.content(inputs[0]))),),
            "Shape": lambda: (len(numbers[0]),),
            "DeepCopy": lambda: numbers[0],
            "Less": lambda: (int(numbers[0] < numbers[1]),),
            "LeakyRelu": lambda: elementwise(
                operator.mul, [*numbers, numbers_in(attributes["alpha"])]
            ),
            "L2Loss": lambda: (sum(n * n for n in numbers[0]) % MODULUS,),
            "ConcatV2": lambda: sum(numbers[:-1], ()),
            "NoOp": tuple,
            "Start": tuple,
        }[task.op]()


def operands(task, done):
    """What the task runs on: DEAD, a list, or None if it is not ready."""
    if any(done[k] is None for k in (*task.controls, *task.waits)):
        return None
    inputs = [done[k] and (DEAD if done[k] is DEAD else done[k][port]) for k, port in task.inputs]
    if task.op.removeprefix("Ref") in ("Merge", "Start"):
        alive = [value for value in inputs if value is not None and value is not DEAD]
        return alive[:1] or (None if None in inputs else DEAD)
    if None in inputs:
        return None
    is_dead = DEAD in inputs or any(done[k] is DEAD for k in task.controls)
    return DEAD if is_dead else inputs


def touches_state(task, inputs, can_resize):
    """False if the task gives the same whenever it runs, so that its place need not be varied."""
    if task.op.startswith("Ref") or task.op == "Start":
        return False
    if task.op in PASSES_ON:
        return can_resize(inputs[0])
    return any(isinstance(value, Slot | Buffer) for value in inputs)


def outcomes(nodes, root, state, feeds):
    """Each (fetched numbers, state) that the step can end with; None for a failure."""
    try:
        tasks, last = unroll(nodes, root)
    except RecursionError:  # A node waits for the loop that it is part of.
        return {None}
    found, seen = set(), set()

    def finish(machine, index, inputs, done):
        done[index] = DEAD if inputs is DEAD else (*machine.run(tasks[index], inputs), None)

    def explore(machine, done):
        def can_resize(value):
            is_ref = isinstance(value, Slot) and value.is_ref
            return is_ref and (value.name == "w" or value not in machine.state)

        choices = []
        for index, task in enumerate(tasks):
            if done[index] is None and (inputs := operands(task, done)) is not None:
                if inputs is not DEAD and touches_state(task, inputs, can_resize):
                    choices.append((index, inputs))
                else:
                    finish(machine, index, inputs, done)
        frozen = frozenset(machine.state.items())
        if (key := (tuple(done), frozen)) in seen:
            return
        seen.add(key)
        if not choices:
            if done[last] is DEAD:
                raise StepError
            found.add((machine.numbers(done[last][0]), frozen))
        for index, inputs in choices:
            attempt(Machine(machine.state, feeds), list(done), index, inputs)

    def attempt(machine, done, index=None, inputs=None):
        try:
            if index is not None:
                finish(machine, index, inputs, done)
            explore(machine, done)
        except StepError:
            found.add(None)

    attempt(Machine(state, feeds), [None] * len(tasks))
    return found


def behaviours(nodes):
    """For each choice of inputs, all that `init`, `copy` and `out` in turn can show."""
    ops = {node.op for node in nodes}
    shown = []
    for p in (0, 1) if "Switch" in ops else (0,):
        for n in (0, MOST_TRIPS) if "Exit" in ops else (0,):
            feeds = {"x": (7, 11), "p": (p,), "n": (n,)}
            ends = {((), frozenset())}
            for root in ("init", "copy", "out"):
                ends = {
                    after
                    for end in ends
                    for after in (outcomes(nodes, root, end[1], feeds) if end else [None])
                }
            shown.append({end and (end[0], variables_in(end[1])) for end in ends})
    return shown


def variables_in(state):
    machine = Machine(state, {})
    return frozenset(
        (key.name, machine.numbers(value)) for key, value in state if isinstance(key, Slot)
    )


def refines(fixed, original):
    """Steps that can fail in the original are not compared."""
    return all(
        None in before or after <= before for after, before in zip(fixed, original, strict=True)
    )
