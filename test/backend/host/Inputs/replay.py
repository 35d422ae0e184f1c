"""Usage: replay.py SCRATCH FAMILY [MODEL]

Runs a recorded graph, or MODEL in its place, and compares each step with TensorFlow's.
"""

import ast
import json
import math
import struct
import subprocess
import sys
from pathlib import Path

CODES = {"b1": "?", "i4": "i", "i8": "q", "f4": "f", "f8": "d"}


def load(path):
    content = path.read_bytes()
    header, data = content[10:].split(b"\n", 1)
    fields = ast.literal_eval(header.decode())
    dtype, shape = fields["descr"][1:], list(fields["shape"])
    if dtype.startswith("S"):
        cells = struct.iter_unpack(f"{dtype[1:]}s", data)
        return ["S", shape, [text.rstrip(b"\0").decode("latin-1") for (text,) in cells]]
    return [dtype, shape, [number for (number,) in struct.iter_unpack(CODES[dtype], data)]]


def is_close(got, wanted):
    if isinstance(wanted, float):
        return math.isclose(got, wanted, rel_tol=1e-6) or (math.isnan(got) and math.isnan(wanted))
    return got == wanted


def run(model, steps, folder):
    folder.mkdir(parents=True, exist_ok=True)
    scenario = folder / "scenario.json"
    scenario.write_text(json.dumps({"steps": [{"fetch": step["fetch"]} for step in steps]}))
    command = ["tf-tidy", "run", model, "--scenario", scenario, "-o", folder / "out"]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def faults(model, steps, folder):
    passing = [step for step in steps if step["values"] is not None]
    result = run(model, passing, folder)
    if result.returncode != 0:
        yield result.stderr
        return
    for n, step in enumerate(passing):
        for k, (name, wanted) in enumerate(zip(step["fetch"], step["values"], strict=True)):
            got = load(folder / "out" / f"step{n}-{k}.npy")
            if got[:2] != wanted[:2] or not all(map(is_close, got[2], wanted[2])):
                yield f"{name} is {got}, and in TensorFlow {wanted}"

    # A failure ends a run, so each has its own, after the steps before it that pass.
    for n, step in enumerate(steps):
        if step["values"] is None:
            before = [earlier for earlier in steps[:n] if earlier["values"] is not None]
            result = run(model, [*before, step], folder)
            if result.returncode != 1:
                yield f"{step['fetch']} must fail: status {result.returncode}, {result.stderr}"


def main(scratch, family, model=None):
    stem = Path(__file__).parent / "recorded" / family
    steps = [json.loads(line) for line in stem.with_suffix(".jsonl").read_text().splitlines()]
    found = list(faults(model or stem.with_suffix(".pb.gz"), steps, Path(scratch) / family))
    sys.exit("\n".join(found) or None)


main(*sys.argv[1:])
