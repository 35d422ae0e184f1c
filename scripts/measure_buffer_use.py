#!/usr/bin/env python3
"""Writes ops/buffer_use.tsv: what the CPU kernels of the installed TensorFlow do with the
buffer of each input.

    measure_buffer_use.py [OP...]    With names, it prints their lines and writes nothing.

A view of a ref variable shows a later write exactly when something still holds its buffer. A fed
array that is aligned is not copied, and has one more Python reference while TensorFlow holds it. So
each op is run on fed arrays, and the references are counted:

    writes    the op changed the array
    retains   the buffer is held after the step, or by the stack or tensor array that the op wrote
    forwards  in at least one run, it is held for as long as the op's outputs are
    reads     the op ran, and never held it

Inputs are found by a seeded search that favours the cases in which an op has nothing to do. An op
that it cannot run, and an input that is not an array of numbers, are left out: they are unknown.
"""

import itertools
import os
import random
import re
import resource
import signal
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf
from tensorflow.python.framework import kernels, op_def_library, op_def_registry

OUTPUT = Path(__file__).resolve().parent.parent / "ops" / "buffer_use.tsv"
USES = ("reads", "forwards", "retains", "writes")
VARIANTS, ATTEMPTS, TRIALS, SECONDS, MEMORY = 4, 6, 3000, 30, 8 << 30
# An input is taken to be only read after the first number of runs; the search ends at the second.
FEWEST_RUNS, MOST_RUNS = 20, 300
ALIGNMENT = 64

# Other stateful ops may block, or reach devices, processes and hosts.
STATEFUL = re.compile(
    r"Resource(Apply|SparseApply|Scatter|Gather|Strided).*|Assign.*VariableOp|QueueEnqueue.*V2"
    r"|StackPushV2|TensorArray(Write|Scatter|Split)V3|LookupTable(Find|Insert|Import|Remove)V2"
    r"|Random(Uniform|Standard|Gamma|Poisson|Shuffle$).*|.*TruncatedNormal|Multinomial|.*Sampler"
    r"|Save|SaveV2|SaveSlices|Print|Assert|DeepCopy|CheckNumerics.*|GuaranteeConst|Empty"
    r"|ResourceAccumulator.*"
)
NOT_RUN = re.compile(
    r".*(Dataset|TPU|Xla|Collective|Rpc|Debug|File|Enter|Exit|NextIteration|TakeGradient).*"
)

DTYPES = [tf.float32, tf.int32, tf.int64, tf.bool, tf.complex64, tf.uint8, tf.float64]
ATTRIBUTES: dict[str, list[Any]] = {
    "equation": ["...->...", "ij->ij", "ij,jk->ik"],
}
# The ops that save crash on other strings.
STRINGS = {
    "prefix": b"a",
    "filename": b"a",
    "tensor_names": [b"a"],
    "shape_and_slices": [b""],
    "shapes_and_slices": [b""],
}
# So do those of an accumulator, if these are no scalars.
SCALARS = ("new_global_step", "local_step")
SHAPES: list[tuple[int, ...]] = [
    *[(), (1,), (2,), (3,), (4,), (16,), (1, 1), (1, 2), (2, 1), (2, 2), (2, 4), (1, 4), (1, 16)],
    *[(2, 16), (16, 16), (1, 1, 1), (1, 1, 2), (2, 2, 2), (1, 2, 16), (1, 1, 1, 1), (1, 2, 2, 1)],
    *[(1, 2, 2, 3), (2, 2, 2, 2), (1, 1, 16, 16), (1, 1, 1, 1, 1), (2, 2, 2, 2, 2)],
]
# No search would get all the inputs of a recurrent cell right.
CELL_SHAPES: dict[str, tuple[int, ...]] = {
    **dict.fromkeys(["wci", "wcf", "wco", "b_c"], (1,)),
    **dict.fromkeys(["cs_prev", "h_prev"], (1, 1)),
    **{"seq_len_max": (), "w": (2, 4), "b": (4,), "w_ru": (2, 2), "w_c": (2, 1), "b_ru": (2,)},
}

v1 = tf.compat.v1
Array = Any
Observations = dict[str, list[str]]
Trial = tuple[tuple[int, ...], list[Array]]  # The main input's shape, and all the inputs.


@dataclass
class Feed:
    argument: str | None  # None for the first value of a variable that the op takes.
    placeholder: Any


def aligned(values: Any, dtype: Any) -> Array:
    source = np.asarray(values).astype(dtype.as_numpy_dtype)
    storage = np.zeros(source.nbytes + ALIGNMENT, np.uint8)
    offset = -storage.ctypes.data % ALIGNMENT
    array = np.ndarray(source.shape, source.dtype, storage, offset)
    array[...] = source
    return array


def pick_value(dice: random.Random, feed: Feed, shape: tuple[int, ...]) -> Array:
    """An input for an op whose main input has `shape`."""
    dtype = feed.placeholder.dtype
    if dtype == tf.string:
        other = np.full(dice.choice([(), (1,), (2,)]), b"a", object)
        return np.array(STRINGS.get(feed.argument or "", other), object)
    if feed.argument in SCALARS:
        return aligned(1, dtype)
    rank = len(shape)
    if dtype.is_integer and dice.random() < 0.8:
        count = dice.choice([rank, rank, rank, 1, 2, max(rank - 2, 0)])
        scalars = [0, 1, -1, 2, *shape[:1]]
        vectors = [[0] * count, [1] * count, range(count), shape, shape[1:3], shape[-1:], []]
        matrices = [[[0, 0]] * count, [[0]], [shape]]
        kinds: list[Any] = [scalars, vectors, vectors, matrices]
        return aligned(dice.choice(dice.choice(kinds)), dtype)
    if dice.random() < 0.5:
        shape = dice.choice([(), shape[-1:], shape[1:], shape[:-1], dice.choice(SHAPES)])
    return aligned(np.full(shape, dice.choice([0, 0.5, 1, 1])), dtype)


def first_guesses(op: str, feeds: list[Feed]) -> list[list[Array]]:
    """Inputs of one element, the leading ones of one rank and the others of another."""

    def guess(feed: Feed, rank: int, integers: Any) -> Array:
        dtype, name = feed.placeholder.dtype, feed.argument or ""
        if dtype == tf.string:
            return np.array(STRINGS.get(name, b"a"), object)
        if name in SCALARS:
            return aligned(1, dtype)
        if "Block" in op:
            shape = CELL_SHAPES.get(name, (1, 1, 1) if "BlockLSTM" in op else (1, 1))
            return aligned(np.ones(shape), dtype)
        is_index = dtype.is_integer and integers is not None
        return aligned(integers if is_index else np.ones((1,) * rank), dtype)

    def is_leading(index: int, count: int) -> bool:
        return index < count or feeds[index].argument in (None, "grad")

    return [
        [
            guess(f, first if is_leading(i, leading) else other, integers)
            for i, f in enumerate(feeds)
        ]
        for leading, first, other in itertools.product((1, 2, 3), range(6), range(6))
        for integers in (None, [0], [[0]], [1] * max(first, other))
    ]


def pick_attributes(dice: random.Random, op: Any, variant: int) -> dict[str, Any]:
    """The attributes that inputs do not determine too, and their dtypes and counts."""
    chosen: dict[str, Any] = {}
    preferred = DTYPES[:1] if variant % 4 < 3 else DTYPES[1:2]
    for attribute in op.attr:
        name, kind, allowed = attribute.name, attribute.type, attribute.allowed_values.list
        is_required = not attribute.HasField("default_value")
        if name in ATTRIBUTES:
            chosen[name] = dice.choice(ATTRIBUTES[name])
        elif kind in ("type", "list(type)"):
            options = [t for t in preferred + DTYPES if not allowed.type or t in allowed.type]
            dtype = options[0] if options else tf.as_dtype(allowed.type[0])
            if not is_required and kind == "type" and name != "T":
                dtype = tf.as_dtype(attribute.default_value.type)
            chosen[name] = dtype if kind == "type" else [dtype]
        elif kind == "bool":
            chosen[name] = (
                dice.random() < 0.5 if variant or is_required else attribute.default_value.b
            )
        elif not is_required:
            continue
        elif kind == "int":
            chosen[name] = max(attribute.minimum, 1) + variant % 2
        elif kind == "float":
            chosen[name] = 1.0
        elif kind == "list(int)":
            chosen[name] = [1] * max(attribute.minimum, 4)
        elif kind == "list(float)":
            chosen[name] = [1.0] * 4
        elif kind == "string":
            chosen[name] = dice.choice(allowed.s or [b"a"])
        elif kind == "shape":
            chosen[name] = tf.TensorShape(None)
    return chosen


def hold(tensors: list[Any]) -> tuple[Any, Any]:
    """An op that keeps the tensors in a queue, and one that lets go of them."""
    tensors = [*tensors, tf.constant(0)]
    with tf.control_dependencies(None):
        queue = v1.FIFOQueue(1, [tensor.dtype.base_dtype for tensor in tensors])
        release = tf.group(queue.dequeue())
    return queue.enqueue(tensors), release


class Probe:
    """A graph that runs one op on fed inputs, and can keep its outputs."""

    def __init__(self, op: Any, attributes: dict[str, Any]) -> None:
        self.op, self.attributes = op, attributes
        self.feeds: list[Feed] = []
        self.read_back: Callable[[], Any] | None = None
        inputs = {argument.name: self.make_input(argument) for argument in op.input_arg}
        implied = {
            name
            for argument in op.input_arg
            for name in (argument.type_attr, argument.number_attr, argument.type_list_attr)
        }
        given = {
            each.name: attributes.get(each.name) for each in op.attr if each.name not in implied
        }
        *_, self.node, _ = op_def_library._apply_op_helper(op.name, **inputs, **given)

        with tf.control_dependencies([self.node]):
            keep_stored, self.release_stored = hold([self.read_back()] if self.read_back else [])
        with tf.control_dependencies([keep_stored]):  # If reading back fails, nothing is held.
            self.keep, self.release_outputs = hold(self.node.outputs)
        self.idle = tf.no_op()

    def feed(self, name: str | None, dtype: Any) -> Any:
        self.feeds.append(Feed(name, v1.placeholder(dtype)))
        return self.feeds[-1].placeholder

    def make_input(self, argument: Any) -> Any:
        if argument.type_list_attr:
            return [self.feed(argument.name, t) for t in self.attributes[argument.type_list_attr]]
        dtype = self.attributes.get(argument.type_attr) or tf.as_dtype(argument.type)
        if argument.number_attr:
            count = self.attributes[argument.number_attr]
            return [self.feed(argument.name, dtype) for _ in range(count)]
        if "Accumulator" in self.op.name and argument.name == "handle":
            kind = self.op.name.split("Accumulator")[0]
            make = getattr(tf.raw_ops, f"{kind}ConditionalAccumulator")
            return make(dtype=self.held_dtype(), shape=None)
        if argument.is_ref:
            variable = tf.raw_ops.VariableV2(shape=None, dtype=dtype)
            return tf.raw_ops.Assign(ref=variable, value=self.first(dtype), validate_shape=False)
        if dtype == tf.variant and self.op.name.startswith("TensorList"):
            return tf.raw_ops.TensorListFromTensor(tensor=self.first(), element_shape=-1)
        return self.make_resource() if dtype == tf.resource else self.feed(argument.name, dtype)

    def held_dtype(self) -> Any:
        return self.attributes.get("dtype") or self.attributes.get("T") or tf.float32

    def first(self, dtype: Any = None) -> Any:
        return tf.raw_ops.DeepCopy(x=self.feed(None, dtype or self.held_dtype()))

    def make_resource(self) -> Any:
        name, dtype, raw = self.op.name, self.held_dtype(), tf.raw_ops
        if name.startswith("Queue"):
            return raw.FIFOQueueV2(component_types=self.attributes["Tcomponents"], shapes=[[16]])
        if name.startswith("LookupTable"):
            self.attributes |= {"Tin": tf.int64, "Tout": tf.float32}
            return raw.MutableHashTableV2(key_dtype=tf.int64, value_dtype=tf.float32)
        if name.startswith("Stack"):
            stack = raw.StackV2(max_size=-1, elem_type=dtype)
            self.read_back = lambda: raw.StackPopV2(handle=stack, elem_type=dtype)
            return stack
        if name.startswith("TensorArray"):
            array, flow = raw.TensorArrayV3(size=1, dtype=dtype, dynamic_size=True)
            self.read_back = lambda: raw.TensorArrayReadV3(
                handle=array, index=0, flow_in=flow, dtype=dtype
            )
            return array
        handle = raw.VarHandleOp(dtype=dtype, shape=None, shared_name=f"v{len(self.feeds)}")
        with tf.control_dependencies([raw.AssignVariableOp(resource=handle, value=self.first())]):
            return tf.identity(handle)

    def run(self, session: Any, values: list[Array]) -> Iterator[tuple[str, str]]:
        def step(target: Any, feeds: dict[Any, Array] | None = None) -> None:
            # `Session.run` takes twenty times as long to explain a failure.
            session._call_tf_sessionrun(None, feeds or {}, [], [target._c_op], None)

        def references() -> list[int]:
            step(self.idle)  # TensorFlow lets go of arrays at the end of a later step.
            return [sys.getrefcount(value) for value in values]

        tensors = [feed.placeholder._as_tf_output() for feed in self.feeds]
        feeds = dict(zip(tensors, values, strict=True))
        contents = [value.tobytes() for value in values]
        before = references()
        step(self.keep, feeds)
        kept = references()
        step(self.release_outputs)
        after = references()
        step(self.release_stored)
        for index, feed in enumerate(self.feeds):
            if not feed.argument or values[index].dtype == object or not values[index].size:
                continue
            is_held = kept[index] > before[index]
            if values[index].tobytes() != contents[index]:
                yield feed.argument, "writes"
            elif after[index] > before[index]:
                yield feed.argument, "retains"
            else:
                yield feed.argument, "forwards" if is_held else "reads"


def search(dice: random.Random, probe: Probe, session: Any) -> Iterator[tuple[str, str]]:
    """Mutates one input at a time, from the inputs that ran or that met a new error."""
    ran: list[Trial] = []
    failed: dict[str, Trial] = {}

    def next_trial() -> Trial:
        if dice.random() < 0.3:
            shape = dice.choice(SHAPES)
            return shape, [pick_value(dice, feed, shape) for feed in probe.feeds]
        latest = list(failed.values())[-3:]
        shape, values = dice.choice(dice.choice([pool for pool in (ran, latest) if pool]))
        values = [  # Copies, as the op may still hold the old ones.
            value if value.dtype == object else aligned(value, feed.placeholder.dtype)
            for value, feed in zip(values, probe.feeds, strict=True)
        ]
        index = dice.randrange(len(values))
        values[index] = pick_value(dice, probe.feeds[index], shape)
        return shape, values

    def attempt(trial: Trial) -> Iterator[tuple[str, str]]:
        try:
            yield from probe.run(session, trial[1])
            ran.append(trial)
        except tf.errors.OpError as error:
            failed.setdefault(re.sub(r"[\d,\[\] -]", "", error.message), trial)

    guesses = first_guesses(probe.op.name, probe.feeds)
    dice.shuffle(guesses)
    for values in guesses:
        if len(ran) < FEWEST_RUNS:
            yield from attempt((values[0].shape, values))
    for _ in range(TRIALS):
        if len(ran) < MOST_RUNS:
            yield from attempt(next_trial())


def measure(op: Any, attributes: dict[str, Any], seed: int) -> Iterator[tuple[str, str]]:
    dice = random.Random(f"{op.name} {attributes} {seed}")
    config = v1.ConfigProto(inter_op_parallelism_threads=-1, intra_op_parallelism_threads=1)
    config.graph_options.rewrite_options.disable_meta_optimizer = True
    config.graph_options.optimizer_options.opt_level = v1.OptimizerOptions.L0
    with tf.Graph().as_default(), v1.Session(config=config) as session:
        try:
            probe = Probe(op, attributes)
        except (TypeError, ValueError):
            return  # The op has no such form.
        if probe.feeds:
            yield from search(dice, probe, session)


def measure_in_child(op: Any, attributes: dict[str, Any], seed: int, seen: Observations) -> bool:
    """Odd inputs can crash a kernel, which gives False. What the child saw until then counts."""
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        try:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
            signal.alarm(SECONDS)
            for argument, use in measure(op, attributes, seed):
                os.write(writer, f"{argument} {use}\n".encode())
        finally:
            os._exit(0)
    os.close(writer)
    with os.fdopen(reader) as lines:
        for argument, use in map(str.split, lines):
            seen[argument].append(use)
    return os.waitpid(child, 0)[1] == 0


def uses_of(op: Any) -> dict[str, str]:
    seen: Observations = defaultdict(list)
    dice = random.Random(op.name)
    variants = [pick_attributes(dice, op, variant) for variant in range(VARIANTS)]
    for attributes in {str(variant): variant for variant in variants}.values():
        for seed in range(ATTEMPTS):
            if measure_in_child(op, attributes, seed, seen):
                break
    uses = {argument: max(found, key=USES.index) for argument, found in seen.items()}
    return {
        argument: use
        for argument, use in uses.items()
        if use != "reads" or len(seen[argument]) >= FEWEST_RUNS
    }


def can_try(op: Any) -> bool:
    found = kernels.get_registered_kernels_for_op(op.name).kernel
    return (
        len(op.input_arg) > 0
        and any(kernel.device_type in ("CPU", "DEFAULT") for kernel in found)
        and not any("func" in attribute.type for attribute in op.attr)
        and not NOT_RUN.fullmatch(op.name)
        and (not op.is_stateful or bool(STATEFUL.fullmatch(op.name)))
    )


def lines_for(names: list[str]) -> Iterator[str]:
    for op in filter(can_try, filter(None, map(op_def_registry.get, sorted(names)))):
        uses = uses_of(op)
        if cells := [
            f"{each.name}={uses[each.name]}" for each in op.input_arg if each.name in uses
        ]:
            yield "\t".join([op.name, *cells])


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)  # The ops that save write here.
        lines = []
        for line in lines_for(sys.argv[1:] or dir(tf.raw_ops)):
            print(line, flush=True)
            lines.append(line + "\n")
    if not sys.argv[1:]:
        OUTPUT.write_text(f"# TensorFlow {tf.__version__}\n" + "".join(lines))


if __name__ == "__main__":
    main()
