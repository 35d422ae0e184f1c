"""Random programs on ref variables, and the text form of their graphs."""

import re
from dataclasses import dataclass, field


@dataclass
class Node:
    name: str
    op: str
    inputs: list
    attributes: dict = field(default_factory=dict)


FLOAT = {"T": "type: DT_FLOAT"}
SCALAR = {"dtype": "type: DT_FLOAT", "shape": "shape { }"}


def constant(name, number):
    value = f"tensor {{ dtype: DT_FLOAT tensor_shape {{ }} float_val: {number} }}"
    return Node(name, "Const", [], {"dtype": "type: DT_FLOAT", "value": value})


def random_program(rng, length=12):
    """`init`, and one step `out` in which edges put every two accesses that conflict in order."""
    variables = ["u", "v", "w"]
    nodes = [Node("x", "Placeholder", [], dict(SCALAR))]
    for name in variables:
        nodes += [
            Node(name, "VariableV2", [], dict(SCALAR)),
            constant(f"{name}/first", rng.randrange(1, 16) / 8),
            Node(f"{name}/Assign", "Assign", [name, f"{name}/first"], dict(FLOAT)),
            Node(f"{name}/read", "Identity", [name], dict(FLOAT)),
        ]
    nodes.append(Node("init", "NoOp", [f"^{name}/Assign" for name in variables]))

    values = ["x"]
    last_write = {name: [] for name in variables}
    reads = {name: [] for name in variables}
    for index in range(length):
        name, variable = f"n{index}", rng.choice(variables)
        if index > 0 and rng.random() < 0.4:
            op = rng.choice(["Assign", "AssignAdd", "AssignSub"])
            waits = last_write[variable] + reads[variable]
            nodes.append(Node(name, op, [variable, rng.choice(values[1:]), *waits], dict(FLOAT)))
            last_write[variable], reads[variable] = [f"^{name}"], []
            continue
        operands = rng.sample([rng.choice([variable, f"{variable}/read"]), rng.choice(values)], 2)
        op = rng.choice(["Add", "Sub", "Sub"])
        nodes += [
            Node(f"{name}/raw", op, operands + last_write[variable], dict(FLOAT)),
            Node(name, "LeakyRelu", [f"{name}/raw"], FLOAT | {"alpha": "f: 0.5"}),
        ]
        reads[variable].append(f"^{name}/raw")
        values.append(name)
    writes = [wait for waits in last_write.values() for wait in waits]
    return [*nodes, Node("out", "AddN", values + writes, FLOAT | {"N": f"i: {len(values)}"})]


def to_text(nodes):
    lines = []
    for node in nodes:
        fields = [f'name: "{node.name}" op: "{node.op}"', *(f'input: "{i}"' for i in node.inputs)]
        fields += [f'attr {{ key: "{k}" value {{ {v} }} }}' for k, v in node.attributes.items()]
        lines.append(f"node {{ {' '.join(fields)} }}")
    return "\n".join([*lines, "versions { producer: 27 }\n"])


def blocks(text, key):
    """What stands between the braces of each `key { ... }`."""
    for match in re.finditer(rf"\b{key} \{{", text):
        depth, end = 1, match.end()
        while depth:
            depth += (text[end] == "{") - (text[end] == "}")
            end += 1
        yield text[match.end() : end - 1].strip()


def from_text(text):
    def quoted(key, block):
        return re.findall(rf'\b{key}: "([^"]*)"', block)

    return [
        Node(
            quoted("name", block)[0],
            quoted("op", block)[0],
            quoted("input", block),
            {quoted("key", a)[0]: next(blocks(a, "value")) for a in blocks(block, "attr")},
        )
        for block in blocks(" ".join(text.split()), "node")
    ]
