#!/usr/bin/env python3
"""Holds tf-tidy to the cases of `record_shapes.py`, and prints each that falls short.

Where TensorFlow accepts a node, tf-tidy must give no error, know its shapes as well, and not
believe that the importer knows more than it does. Where TensorFlow refuses it, so must tf-tidy.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from shape_cases import VERSIONS, case_text, shape_text

# For some inputs the importer guesses, or gives a shape that the kernel cannot, and we do not.
GUESSED = {"ApproxTopK", "DenseBincount", "Equal", "ExtractVolumePatches", "NotEqual", "OneHot"}
GUESSED |= {"MatrixDiagV2", "MatrixDiagV3", "MatrixSetDiagV2", "MatrixSetDiagV3"}


def run(binary, text, *command):
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "cases.pbtxt"
        model.write_text(VERSIONS + text)
        arguments = [binary, *command, str(model), "--isolated", "--format", "json"]
        done = subprocess.run(arguments, stdout=subprocess.PIPE, check=False)
        return json.loads(done.stdout)


def errors_in(binary, text):
    findings = run(binary, text, "check", "--select", "shape-*,ref-shape-mismatch")["findings"]
    return {f["node"]: f["message"] for f in findings if f["severity"] == "error"}


def knows_as_well(ours, theirs):
    if theirs is None or ours is None:
        return theirs is None
    return len(ours) == len(theirs) and all(
        t in (None, o) for o, t in zip(ours, theirs, strict=True)
    )


def contradict(ours, theirs):
    """A shape that TensorFlow would take for its own, and that differs wherever we know more."""
    if ours is None or theirs is None:
        return ours if ours is None else [*ours, 1]
    return [o if o == t else o + 1 for o, t in zip(ours, theirs, strict=True)]


def shortfalls(binary, cases):
    text = "".join(case_text(name, case) for name, case in cases.items())
    errors = errors_in(binary, text)
    shapes = run(binary, text, "inspect", "--shapes")["shapes"]
    annotated = ""
    for name, case in cases.items():
        if case["outputs"] is None:
            if name not in errors:
                yield "missed", case, ""
            continue
        ours = [shapes[f"{name}:{port}"] for port in range(len(case["outputs"]))]
        if name in errors:
            yield "false error", case, errors[name]
        elif not all(map(knows_as_well, ours, case["outputs"])):
            if case["op"] not in GUESSED:
                yield "other shapes", case, ours
        elif ours != case["outputs"]:
            listed = "".join(
                f"shape {shape_text(s)}" for s in map(contradict, ours, case["outputs"])
            )
            annotated += case_text(name, case, {"_output_shapes": f"list {{ {listed} }}"})
    for name in errors_in(binary, annotated) if annotated else ():
        yield "beyond the importer", cases[name], shapes[f"{name}:0"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--binary", default="tf-tidy")
    parser.add_argument("--most-missed", type=int, default=0, metavar="COUNT")
    args = parser.parse_args()
    lines = args.cases.read_text().splitlines()
    cases = {f"case{number}": json.loads(line) for number, line in enumerate(lines, start=1)}
    found = list(shortfalls(args.binary, cases))
    for kind, case, detail in found:
        print(f"{kind}: {json.dumps(case)} {detail}")
    print(f"{len(cases) - len(found)} of {len(cases)} cases agree")
    missed = sum(kind == "missed" for kind, _, _ in found)
    return 1 if missed > args.most_missed or missed < len(found) or not cases else 0


if __name__ == "__main__":
    sys.exit(main())
