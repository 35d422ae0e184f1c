"""Usage: graph.py < SKETCH > MODEL.pbtxt

Each line of a sketch is a node: `name = Op(input, ^control) key=value`. A value is a Python
literal, a dtype such as `float`, or a shape such as `<2,-1>`. `T` and `dtype` are float unless
they are given, and a Const's `value` is a number or a list of them.
"""

import ast
import json
import re
import sys
from pathlib import Path

REGISTRY = (Path(__file__).resolve().parents[3] / "ops/registry.jsonl").read_text()


def spell_shape(sizes):
    return "{ " + "".join(f"dim {{ size: {size} }} " for size in sizes) + "}"


def spell(text):
    if text.startswith("<"):
        return "shape " + spell_shape(filter(None, text[1:-1].split(",")))
    if text.startswith("["):
        return "list { " + " ".join(map(spell, filter(None, text[1:-1].split(";")))) + " }"
    if re.fullmatch(r"[a-z]+\d*", text):
        return f"type: DT_{text.upper()}"
    value = ast.literal_eval(text)
    return {bool: "b", int: "i", float: "f", str: "s"}[type(value)] + f": {json.dumps(value)}"


def spell_tensor(text, dtype):
    value = ast.literal_eval(text)
    values, shape = (value, [len(value)]) if isinstance(value, list) else ([value], [])
    field = {"int32": "int"}.get(dtype, dtype)
    listed = " ".join(f"{field}_val: {json.dumps(each)}" for each in values)
    return f"tensor {{ dtype: DT_{dtype.upper()} tensor_shape {spell_shape(shape)} {listed} }}"


def spell_node(line):
    name, op, inputs, rest = re.fullmatch(r"(\S+) = (\w+)\((.*)\)(.*)", line.strip()).groups()
    given = dict(pair.split("=") for pair in rest.split())
    definition = next(
        (row for row in REGISTRY.splitlines() if row.startswith(f'{{"op":"{op}"')), ""
    )
    given = {key: "float" for key in ("T", "dtype") if f'"name":"{key}"' in definition} | given
    fields = [f'name: "{name}" op: "{op}"', *(f'input: "{i}"' for i in inputs.split(", ") if i)]
    for key, text in given.items():
        value = spell_tensor(text, given["dtype"]) if key == "value" else spell(text)
        fields.append(f'attr {{ key: "{key}" value {{ {value} }} }}')
    return f"node {{ {' '.join(fields)} }}\n"


def spell_graph(lines):
    return "".join(map(spell_node, filter(str.strip, lines))) + "versions { producer: 27 }\n"


if __name__ == "__main__":
    print(spell_graph(sys.stdin), end="")
