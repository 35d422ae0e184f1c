"""What `record_shapes.py` and `replay_shapes.py` share: a case, as the text of a GraphDef.

A case has an op, its attributes as protobuf text, and its inputs. An input has a dtype and a shape,
and may have a value. That of a handle is the shape of what it holds. null stands for unknown.
"""


def shape_text(shape):
    if shape is None:
        return "{ unknown_rank: true }"
    return "{" + "".join(f"dim{{size:{-1 if size is None else size}}}" for size in shape) + "}"


def node_text(name, op, attributes, inputs=()):
    listed = "".join(f' input: "{each}"' for each in inputs)
    listed += "".join(f' attr {{ key: "{k}" value {{ {v} }} }}' for k, v in attributes.items())
    return f'node {{ name: "{name}" op: "{op}"{listed} }}\n'


def input_text(name, kind, shape, value=None):
    dtype = "DT_" + kind.removesuffix("_REF")
    attributes = {"dtype": f"type: {dtype}", "shape": f"shape {shape_text(shape)}"}
    if value is not None:
        field = "int_val" if kind == "INT32" else "int64_val"
        tensor = f"tensor {{ dtype: {dtype} tensor_shape {shape_text(shape)} {field}: {value} }}"
        return node_text(name, "Const", {"dtype": f"type: {dtype}", "value": tensor})
    if kind == "VARIABLE":
        return node_text(name, "VarHandleOp", attributes | {"dtype": "type: DT_FLOAT"})
    if kind == "LIST":
        sizes = [-1] if shape is None else [-1 if size is None else size for size in shape]
        types = {"element_dtype": "type: DT_FLOAT", "shape_type": "type: DT_INT32"}
        return (
            input_text(f"{name}/shape", "INT32", [] if shape is None else [len(shape)], sizes)
            + input_text(f"{name}/size", "INT32", [])
            + node_text(name, "TensorListReserve", types, [f"{name}/shape", f"{name}/size"])
        )
    return node_text(name, "VariableV2" if kind.endswith("_REF") else "Placeholder", attributes)


def case_text(name, case, more_attributes=None):
    names = [f"{name}/in{k}" for k in range(len(case["inputs"]))]
    inputs = "".join(input_text(n, *each) for n, each in zip(names, case["inputs"], strict=True))
    return inputs + node_text(name, case["op"], case["attrs"] | (more_attributes or {}), names)


VERSIONS = "versions { producer: 1000 }\n"
