"""Usage: saved_model.py SKETCH FOLDER [--meta]

Writes a SavedModel, or with --meta FOLDER/model.meta, with its checkpoint. A sketch has the nodes
of `graph.py`, and these lines:

    signature NAME KEY=TENSOR[/DTYPE[/SIZES]]... -> KEY=TENSOR[/DTYPE[/SIZES]]...
    saver KEY=VARIABLE...     a restore op; a name that ends in `!` is a resource variable
    stored KEY DTYPE SIZES [nan]    a tensor of the checkpoint
    asset TENSOR FILE [LINE...]     with no lines, the file is missing; `_` is an empty line
    main NODE
    text ...                  more fields of the meta graph
"""

import math
import struct
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "backend/Inputs"))
from graph import spell_graph, spell_shape

DTYPES = {"float": (1, "f"), "double": (2, "d"), "int32": (3, "i")}


def masked_crc(data):
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ 0x82F63B78 * (crc & 1)
    crc ^= 0xFFFFFFFF
    return struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF)


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, value):
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    return varint(number << 3 | 2) + varint(len(value)) + value


def table(entries):
    content = b""

    def add_block(rows):
        nonlocal content
        block = b"".join(b"\0" + varint(len(k)) + varint(len(v)) + k + v for k, v in rows)
        block += struct.pack("<II", 0, 1)
        handle = varint(len(content)) + varint(len(block))
        content += block + b"\0" + masked_crc(block + b"\0")
        return handle

    data = add_block(sorted(entries.items()))
    footer = add_block([]) + add_block([(b"\xff", data)])
    return content + footer.ljust(40, b"\0") + struct.pack("<Q", 0xDB4775248B80FB57)


def write_checkpoint(prefix, tensors):
    entries, data = {b"": field(1, 1)}, b""
    for key, dtype, sizes, *fill in tensors:
        number, code = DTYPES[dtype]
        shape = [int(size) for size in sizes.split(",") if size]
        stored = struct.pack(code, math.nan if fill else 1) * math.prod(shape)
        dims = b"".join(field(2, field(1, size)) for size in shape)
        entry = field(1, number) + field(2, dims) + field(4, len(data)) + field(5, len(stored))
        entries[key.encode()] = entry + b"\x35" + masked_crc(stored)
        data += stored
    prefix.parent.mkdir(parents=True, exist_ok=True)
    Path(f"{prefix}.index").write_bytes(table(entries))
    Path(f"{prefix}.data-00000-of-00001").write_bytes(data)


def saver_nodes(pairs):
    yield "save/Const = Const() dtype=string value='model'"
    yield "save/slices = Const() dtype=string value=['']"
    for index, (key, variable) in enumerate(pair.split("=") for pair in pairs):
        op = "AssignVariableOp" if variable.endswith("!") else "Assign"
        yield f"save/key{index} = Const() dtype=string value=['{key}']"
        inputs = f"save/Const, save/key{index}, save/slices"
        yield f"save/read{index} = RestoreV2({inputs}) dtypes=[float]"
        yield f"save/set{index} = {op}({variable.rstrip('!')}, save/read{index})"
    yield f"save/restore_all = NoOp({', '.join(f'^save/set{k}' for k in range(len(pairs)))})"


def signature_text(name, words):
    side, entries = "inputs", ""
    for word in words:
        if word == "->":
            side = "outputs"
            continue
        key, tensor = word.split("=")
        node, _, rest = tensor.partition(":")
        port, *stated = rest.split("/")
        info = f'name: "{node}:{port}"'
        info += f" dtype: DT_{stated[0].upper()}" if stated else ""
        if stated[1:]:
            info += " tensor_shape " + spell_shape(filter(None, stated[1].split(",")))
        entries += f' {side} {{ key: "{key}" value {{ {info} }} }}'
    return f'signature_def {{ key: "{name}" value {{{entries} }} }}'


def main(sketch, folder, is_meta):
    nodes, fields, stored = [], ['meta_info_def { tags: "serve" }'], []
    folder.mkdir(parents=True, exist_ok=True)
    for line in filter(str.strip, sketch.read_text().splitlines()):
        kind, *words = line.split()
        if words[0] == "=":
            nodes.append(line)
        elif kind == "signature":
            fields.append(signature_text(words[0], words[1:]))
        elif kind == "saver":
            nodes += saver_nodes(words)
            fields.append(
                'saver_def { filename_tensor_name: "save/Const:0" '
                'restore_op_name: "save/restore_all" }'
            )
        elif kind == "stored":
            stored.append(words)
        elif kind == "asset":
            tensor, name, *lines = words
            fields.append(
                f'asset_file_def {{ tensor_info {{ name: "{tensor}" }} filename: "{name}" }}'
            )
            if lines:
                (folder / "assets").mkdir(exist_ok=True)
                text = "".join(line.strip("_").replace("|", "\t") + "\n" for line in lines)
                (folder / "assets" / name).write_text(text)
        elif kind == "main":
            fields.append(
                'collection_def { key: "saved_model_main_op" '
                f'value {{ node_list {{ value: "{words[0]}" }} }} }}'
            )
        else:
            fields.append(line.removeprefix("text "))

    if any("meta_info_def" in text for text in fields[1:]):
        del fields[0]
    meta = f"graph_def {{\n{spell_graph(nodes)}}}\n" + "\n".join(fields) + "\n"
    if is_meta:
        (folder / "model.meta").write_text(meta)
    else:
        text = f"saved_model_schema_version: 1\nmeta_graphs {{\n{meta}}}\n"
        (folder / "saved_model.pbtxt").write_text(text)
    if stored:
        write_checkpoint(folder / ("model" if is_meta else "variables/variables"), stored)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), "--meta" in sys.argv)
