"""Prints a graph in which the work on one variable grows with the square of the given size."""

import sys

FLOAT = "value { type: DT_FLOAT }"
VARIABLE = f'attr {{ key: "dtype" {FLOAT} }} attr {{ key: "shape" value {{ shape {{}} }} }}'
T = f'attr {{ key: "T" {FLOAT} }}'


def namesakes(size):
    """One name on many devices."""
    for k in range(size):
        print(f'node {{ name: "v{k}" op: "VarHandleOp" device: "/task:{k}" {VARIABLE} }}')


def strangers(size):
    """Many readers and writers, each a step of its own."""
    print(f'node {{ name: "x" op: "Placeholder" {VARIABLE} }}')
    print(f'node {{ name: "v" op: "VariableV2" {VARIABLE} }}')
    print(f'node {{ name: "v/Assign" op: "Assign" input: "v" input: "x" {T} }}')
    print(f'node {{ name: "v/read" op: "Identity" input: "v" {T} }}')
    for k in range(size):
        print(f'node {{ name: "r{k}" op: "Neg" input: "v/read" {T} }}')
        print(f'node {{ name: "w{k}" op: "AssignAdd" input: "v" input: "x" {T} }}')


def decays(size):
    """What `session.run(v.assign(v * x))` in a Python loop leaves behind."""
    strangers(0)
    for k in range(size):
        print(f'node {{ name: "m{k}" op: "Mul" input: "v/read" input: "x" {T} }}')
        print(f'node {{ name: "w{k}" op: "Assign" input: "v" input: "m{k}" {T} }}')


GRAPHS = {"namesakes": namesakes, "strangers": strangers, "decays": decays}
GRAPHS[sys.argv[1]](int(sys.argv[2]))
