"""Usage: contexts.py < META_GRAPH. Prints what each cond and loop lists, a line for each tensor."""

import sys

# The fields `values_def` and `nested_contexts` of a CondContextDef and of a WhileContextDef.
FIELDS = {b"cond_context": (5, 6), b"while_context": (9, 12)}


def varint(data, at):
    number, shift = 0, 0
    while True:
        number |= (data[at] & 127) << shift
        at, shift = at + 1, shift + 7
        if data[at - 1] < 128:
            return number, at


def fields(message, wanted):
    at = 0
    while at < len(message):
        tag, at = varint(message, at)
        size, at = varint(message, at)
        if tag & 7 == 2:
            if tag >> 3 == wanted:
                yield message[at : at + size]
            at += size


def show(context, kind):
    name = next(fields(context, 1)).decode()
    values, nested = FIELDS[kind]
    listed = next(fields(context, values))
    for tensor in fields(listed, 1):
        print(name, "has", tensor.decode())
    for entry in fields(listed, 2):
        print(name, "takes", next(fields(entry, 1)).decode(), "as", next(fields(entry, 2)).decode())
    for inner in fields(context, nested):
        for number, inner_kind in enumerate(FIELDS, 1):
            for each in fields(inner, number):
                show(each, inner_kind)


for collection in fields(sys.stdin.buffer.read(), 4):
    if (key := next(fields(collection, 1))) in FIELDS:
        for encoded in fields(next(fields(next(fields(collection, 2)), 2)), 1):
            show(encoded, key)
