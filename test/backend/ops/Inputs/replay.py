"""Runs recorded graphs, and compares each step with TensorFlow's. Other flags go to `run`."""

import argparse
import ast
import json
import math
import struct
import subprocess
import sys
from functools import partial
from pathlib import Path

CODES = {"b1": "?", "i1": "b", "i4": "i", "i8": "q", "u1": "B", "u4": "I", "u8": "Q"}
CODES |= {"u2": "H", "f2": "e", "f4": "f", "f8": "d", "c8": "f", "c16": "d"}
TOLERANCES = {"f2": 2e-3, "f4": 1e-5, "f8": 1e-12, "c8": 1e-5, "c16": 1e-12}


def load(path):
    content = path.read_bytes()
    header, data = content[10:].split(b"\n", 1)
    fields = ast.literal_eval(header.decode())
    dtype, shape = fields["descr"][1:], list(fields["shape"])
    if dtype.startswith("S"):
        cells = struct.iter_unpack(f"{dtype[1:]}s", data)
        return ["S", shape, [text.rstrip(b"\0").decode("latin-1") for (text,) in cells]]
    return [dtype, shape, [number for (number,) in struct.iter_unpack(CODES[dtype], data)]]


def is_close(dtype, got, wanted):
    if dtype not in TOLERANCES:
        return got == wanted
    most = TOLERANCES[dtype]
    are_nans = math.isnan(got) and math.isnan(wanted)
    return are_nans or math.isclose(got, wanted, rel_tol=most, abs_tol=most / 10)


def run(arguments, steps, folder):
    scenario = folder / "scenario.json"
    scenario.write_text(json.dumps({"steps": [{"fetch": step["fetch"]} for step in steps]}))
    command = ["tf-tidy", "run", *arguments, "--scenario", scenario, "-o", folder / "out"]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def faults(arguments, steps, folder):
    passing = [step for step in steps if step["values"] is not None]
    result = run(arguments, passing, folder)
    if result.returncode != 0:
        yield result.stderr
        return
    for n, step in enumerate(passing):
        for k, (name, wanted) in enumerate(zip(step["fetch"], step["values"], strict=True)):
            got = load(folder / "out" / f"step{n}-{k}.npy")
            if got[:2] != wanted[:2] or not all(map(partial(is_close, got[0]), got[2], wanted[2])):
                yield f"{name} is {got}, and in TensorFlow {wanted}"

    # A failure ends a run, so each has its own, after the steps before it that pass.
    for n, step in enumerate(steps):
        if step["values"] is None:
            before = [earlier for earlier in steps[:n] if earlier["values"] is not None]
            result = run(arguments, [*before, step], folder)
            if result.returncode != 1:
                yield f"{step['fetch']} must fail: status {result.returncode}, {result.stderr}"


def replay(family, options, flags):
    stem = Path(__file__).parent / "recorded" / family
    steps = [json.loads(line) for line in stem.with_suffix(".jsonl").read_text().splitlines()]
    folder = options.scratch / family
    folder.mkdir(parents=True, exist_ok=True)
    model = options.model or stem.with_suffix(".pb.gz")
    if options.as_mlir:
        subprocess.run(["tf-tidy", "convert", model, "-o", folder / "model.mlir"], check=True)
        model = folder / "model.mlir"
    return [f"{family}: {fault}" for fault in faults([model, *flags], steps, folder)]


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("families", nargs="+")
    parser.add_argument("--model", help="run this in place of the recorded graph")
    parser.add_argument("--as-mlir", action="store_true", help="convert the graph first")
    options, flags = parser.parse_known_args()
    found = [fault for family in options.families for fault in replay(family, options, flags)]
    sys.exit("\n".join(found) or None)


main()
