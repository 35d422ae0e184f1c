#!/usr/bin/env python3
"""Records what TensorFlow's importer infers for each op that has a shape function in ops/shapes.

It starts from inputs of unknown shape and changes one thing at a time, keeping each change that
TensorFlow accepts. So it finds valid inputs for any op, and the refusals that lie next to them.
"""

import argparse
import copy
import json
import math
import os
import random
import re
import sys
import traceback
from pathlib import Path

import tensorflow.compat.v1 as tf
from google.protobuf import text_format
from shape_cases import VERSIONS, case_text, shape_text
from tensorflow.core.framework import types_pb2
from tensorflow.python.framework import op_def_registry

SOURCES = Path(__file__).resolve().parents[3] / "ops/shapes"
WORDS = {"equation": ["ab,bc->ac", "...ab,...bc->...ac", "a...,a->...", "aa,b->ab", "ab,cb->"]}


def dtype_name(number):
    return types_pb2.DataType.Name(number).removeprefix("DT_")


def random_shape(rng):
    if rng.random() < 0.05:
        return None
    rank = rng.choice([0, 0, 1, 1, 1, 2, 2, 2, 3, 4, 4, 5])
    return [rng.choice([None, 1, 2, 2, 3, 4, 4, 6]) for _ in range(rank)]


def random_attribute(rng, op, attribute):
    """The text of a value, or None for a kind that shapes do not depend on."""
    rank = 5 if "3D" in op.name or "Volume" in op.name else 4
    allowed = [word.decode() for word in attribute.allowed_values.list.s]
    if attribute.type == "bool":
        return f"b: {rng.choice(['true', 'false'])}"
    if attribute.type == "int":
        return f"i: {rng.randint(attribute.minimum if attribute.has_minimum else -2, 4)}"
    if words := WORDS.get(attribute.name, [word for word in allowed if "VECT" not in word]):
        return f's: "{rng.choice(words)}"'
    if attribute.type == "shape":
        return f"shape {shape_text(random_shape(rng))}"
    if attribute.name in ("strides", "dilations", "rates", "ksize", "ksizes"):
        return f"list {{ i: {[1, *(rng.randint(1, 3) for _ in range(rank - 2)), 1]} }}"
    if attribute.name == "squeeze_dims":
        return f"list {{ i: {[rng.randint(-2, 2) for _ in range(rng.randint(0, 2))]} }}"
    return None


def first_attribute(rng, op, attribute):
    allowed = list(attribute.allowed_values.list.type)
    if attribute.type == "type":
        wanted = types_pb2.DT_FLOAT if attribute.name != "Tidx" else types_pb2.DT_INT32
        choice = next(
            t for t in (wanted, types_pb2.DT_INT32, *allowed) if t in allowed or not allowed
        )
        return f"type: DT_{dtype_name(choice)}"
    if attribute.type == "int":
        return f"i: {max(attribute.minimum, 2)}"
    if attribute.type == "list(type)":
        return f"list {{ type: DT_{dtype_name((allowed or [types_pb2.DT_FLOAT])[0])} }}"
    if attribute.type == "list(shape)":
        return f"list {{ shape {shape_text([2])} }}"
    fixed = {"string": 's: "a"', "float": "f: 1", "list(float)": "list { f: [1, 1.5, 1.5, 1] }"}
    return random_attribute(rng, op, attribute) or fixed.get(attribute.type, "list {}")


def first_case(rng, op):
    attributes = {
        a.name: first_attribute(rng, op, a) for a in op.attr if not a.HasField("default_value")
    }
    values = {a.name: a.default_value for a in op.attr}
    values |= {key: text_format.Parse(text, tf.AttrValue()) for key, text in attributes.items()}
    inputs = []
    for argument in op.input_arg:
        types = [values[argument.type_attr].type if argument.type_attr else argument.type]
        if argument.type_list_attr:
            types = list(values[argument.type_list_attr].list.type)
        for kind in map(
            dtype_name, types * (values.get(argument.number_attr).i if argument.number_attr else 1)
        ):
            if kind == "RESOURCE" and argument.name in ("resource", "ref", "input", *SLOTS):
                kind = "VARIABLE"
            if kind == "VARIANT" and op.name.startswith("TensorList"):
                kind = "LIST"
            inputs.append([kind + "_REF" * argument.is_ref, None])
    return {"op": op.name, "attrs": attributes, "inputs": inputs}


SLOTS = ("var", "accum", "accum_update", "m", "v", "vhat", "mg", "ms", "mom", "linear")
SLOTS += ("gradient_accumulator", "gradient_squared_accumulator")


def change_input(rng, case):
    changed = rng.choice(case["inputs"])
    kind, shape = changed[:2]
    roll = rng.random()
    if roll < 0.2:
        shape = copy.copy(rng.choice(case["inputs"])[1])
    elif roll < 0.45 and shape:
        shape[rng.randrange(len(shape))] = rng.choice([None, 0, 1, 2, 2, 3, 3, 4, 4, 6, 8])
    elif roll < 0.8 or len(changed) == 2:
        shape = random_shape(rng)
    changed[1:] = [shape]
    if kind in ("INT32", "INT64") and shape is not None and len(shape) < 3 and rng.random() < 0.7:
        changed[1] = shape = [2 if size is None else size for size in shape]
        numbers = [-2, -1, -1, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4, 4]
        changed.append([rng.choice(numbers) for _ in range(math.prod(shape))])


def change(rng, op, case):
    case = copy.deepcopy(case)
    counts = {argument.number_attr for argument in (*op.input_arg, *op.output_arg)}
    options = {a.name: random_attribute(rng, op, a) for a in op.attr if a.name not in counts}
    options = {k: v for k, v in options.items() if v and not k.startswith(("seed", "use_lock"))}
    if options and (rng.random() < 0.25 or not case["inputs"]):
        key = rng.choice(sorted(options))
        case["attrs"][key] = options[key]
    elif case["inputs"]:
        change_input(rng, case)
    return case


def ask(case):
    """The shapes of the outputs, or None if TensorFlow refuses the node."""
    graph_def = text_format.Parse(VERSIONS + case_text("y", case), tf.GraphDef())
    with tf.Graph().as_default() as graph:
        try:
            tf.import_graph_def(graph_def, name="")
        except (ValueError, tf.errors.OpError):
            return None
    # For some invalid inputs it gives a negative size, which Python then refuses.
    try:
        shapes = [output.shape for output in graph.get_operation_by_name("y").outputs]
    except ValueError:
        return None
    return [None if shape.rank is None else shape.as_list() for shape in shapes]


def starts(rng, op):
    """Cases with as little known as can be. A few ops need something of an input."""
    yield from (first_case(rng, op) for _ in range(5))
    yield from (change(rng, op, first_case(rng, op)) for _ in range(40))


def explore(op, args):
    rng = random.Random(f"{args.seed}/{op.name}")
    accepted, refused = {}, {}
    for trial in range(args.trials * min(1 + len(op.input_arg), 4)):
        if trial % 60 == 0:
            case = next((s for s in starts(rng, op) if ask(s) is not None), first_case(rng, op))
        changed = change(rng, op, case)
        key = json.dumps(changed)
        if key in refused:
            continue
        outputs = accepted[key]["outputs"] if key in accepted else ask(changed)
        (refused if outputs is None else accepted)[key] = changed | {"outputs": outputs}
        if outputs is not None:
            case = changed
    if not accepted:
        print(f"no valid inputs for {op.name}", file=sys.stderr)
        return []
    # The cases with the most known say the most.
    kept = sorted(accepted.values(), key=lambda each: -len(re.findall(r"\d", str(each))))
    return kept[: args.keep] + list(refused.values())[::-1][: args.keep]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default=".*", metavar="REGEX")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--trials", type=int, default=20, help="for each input of an op")
    parser.add_argument("--keep", type=int, default=2, help="cases of each verdict, for each op")
    args = parser.parse_args()
    tf.disable_eager_execution()
    ask({"op": "NoOp", "attrs": {}, "inputs": []})

    lists = re.findall(
        r"infer\(\s*\{(.*?)\}", "".join(map(Path.read_text, SOURCES.glob("*.cpp"))), re.S
    )
    for name in sorted(set(re.findall(r"\w+", " ".join(lists)))):
        op = op_def_registry.get(name)
        if not op or not re.fullmatch(args.only, name) or op.deprecation.version:
            continue
        if any("func" in a.type or a.type == "tensor" for a in op.attr):
            continue
        if os.fork() == 0:  # Some shape functions end the process.
            try:
                for case in explore(op, args):
                    print(json.dumps(case, separators=(",", ":")), flush=True)
            except Exception:
                traceback.print_exc()
            os._exit(0)
        os.wait()


if __name__ == "__main__":
    main()
