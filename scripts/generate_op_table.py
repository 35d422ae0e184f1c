#!/usr/bin/env python3
"""Writes ops/registry.jsonl from the TensorFlow that is installed.

Use the Linux `tensorflow` package, which registers its GPU kernels even where there is no GPU.
The first line describes the release; each other line is one op, sorted by name so that
tf-tidy can find it by bisection. Descriptions are left out.
"""

import importlib
import json
import math
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

OUTPUT = Path(__file__).resolve().parent.parent / "ops" / "registry.jsonl"
# A DEFAULT kernel serves every device type.
KERNEL_DEVICES = ("CPU", "GPU", "DEFAULT")
VALUE_FIELDS = {"string": "s", "int": "i", "float": "f", "bool": "b"}

Json = dict[str, Any]
Constraints = dict[str, frozenset[int]]


def tensorflow_module(name: str) -> Any:
    return importlib.import_module(f"tensorflow.{name}")


def dtype_name(number: int) -> str:
    name: str = tensorflow_module("core.framework.types_pb2").DataType.Name(number)
    return name.removeprefix("DT_")


def dtype_set(numbers: Iterable[int]) -> str:
    return " ".join(dtype_name(number) for number in sorted(numbers))


def without_blanks(entry: Json) -> Json:
    return {key: value for key, value in entry.items() if value}


def describe_argument(argument: Any) -> Json:
    return without_blanks(
        {
            "name": argument.name,
            "dtype": argument.type and dtype_name(argument.type),
            "type": argument.type_attr,
            "types": argument.type_list_attr,
            "count": argument.number_attr,
            "ref": argument.is_ref,
        }
    )


def describe_element(kind: str, value: Any) -> Any:
    """One value of an attribute, or None for the tensors and functions that no check reads."""
    if kind == "string":
        return value.decode()
    if kind == "float":
        return value if math.isfinite(value) else str(value)
    if kind == "type":
        return dtype_name(value)
    if kind == "shape":
        return "*" if value.unknown_rank else [dim.size for dim in value.dim]
    return None if kind in ("tensor", "func") else value


def describe_attribute(attribute: Any) -> Json:
    is_list = attribute.type.startswith("list(")
    kind = attribute.type.removeprefix("list(").removesuffix(")")
    field = VALUE_FIELDS.get(kind, kind)
    entry: Json = {"name": attribute.name, "kind": attribute.type}
    if attribute.HasField("default_value"):
        default = attribute.default_value
        entry["default"] = (
            [describe_element(kind, value) for value in getattr(default.list, field)]
            if is_list
            else describe_element(kind, getattr(default, field))
        )
    if attribute.has_minimum:
        entry["minimum"] = attribute.minimum
    if attribute.HasField("allowed_values"):
        allowed = getattr(attribute.allowed_values.list, field)
        entry["allowed"] = dtype_set(allowed) if kind == "type" else [s.decode() for s in allowed]
    return entry


def merge_kernels(kernels: list[Constraints]) -> list[Constraints]:
    """Joins kernels that differ in one attribute only: most ops have one for each dtype."""
    for attribute in sorted({name for kernel in kernels for name in kernel}):
        merged: dict[object, Constraints] = {}
        for kernel in kernels:
            others = frozenset(item for item in kernel.items() if item[0] != attribute)
            kept = merged.setdefault((others, attribute in kernel), dict(kernel))
            if attribute in kernel:
                kept[attribute] |= kernel[attribute]
        kernels = list(merged.values())
    return kernels


def describe_kernels() -> dict[str, Json]:
    found: dict[tuple[str, str], list[Constraints]] = defaultdict(list)
    for kernel in tensorflow_module("python.framework.kernels").get_all_registered_kernels().kernel:
        if kernel.device_type in KERNEL_DEVICES and not kernel.label:
            types = {c.name: frozenset(c.allowed_values.list.type) for c in kernel.constraint}
            found[kernel.op, kernel.device_type].append({k: v for k, v in types.items() if v})
    by_op: dict[str, Json] = defaultdict(dict)
    for (op, device), kernels in sorted(found.items()):
        described = [
            {name: dtype_set(kernel[name]) for name in sorted(kernel)}
            for kernel in merge_kernels(kernels)
        ]
        by_op[op][device] = sorted(described, key=json.dumps)
    return by_op


def describe_op(op: Any, kernels: Json | None) -> Json:
    return without_blanks(
        {
            "op": op.name,
            "inputs": [describe_argument(argument) for argument in op.input_arg],
            "outputs": [describe_argument(argument) for argument in op.output_arg],
            "attributes": [describe_attribute(attribute) for attribute in op.attr],
            "stateful": op.is_stateful,
            "for_tests": hasattr(tensorflow_module("python.framework.test_ops"), op.name),
            "removed": op.deprecation.version,
            "kernels": kernels,
        }
    )


def registered_ops() -> list[Any]:
    session = tensorflow_module("python.client.pywrap_tf_session")
    op_list = tensorflow_module("core.framework.op_def_pb2").OpList
    buffer = session.TF_GetAllOpList()
    return sorted(op_list.FromString(session.TF_GetBuffer(buffer)).op, key=lambda op: op.name)


def main() -> None:
    version = importlib.import_module("tensorflow").version
    release = {"tensorflow": version.VERSION, "graph_version": version.GRAPH_DEF_VERSION}
    kernels = describe_kernels()
    entries = [release, *(describe_op(op, kernels.get(op.name)) for op in registered_ops())]
    partial = OUTPUT.with_suffix(".partial")
    partial.write_text("".join(json.dumps(e, separators=(",", ":")) + "\n" for e in entries))
    partial.replace(OUTPUT)
    print(f"{len(entries) - 1} ops of TensorFlow {version.VERSION}")


if __name__ == "__main__":
    main()
