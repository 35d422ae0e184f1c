"""Times `verify` and a warm step beside TensorFlow, and prints a Markdown table of the ratios."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import tensorflow as tf
from models import MODELS, Workload

PEER = [sys.executable, str(Path(__file__).with_name("tensorflow_steps.py"))]
VERIFIED_STEPS = 5
WARM_STEPS = 30


def timed(*command: str | Path) -> tuple[float, str]:
    start = time.perf_counter()
    quiet = os.environ | {"TF_CPP_MIN_LOG_LEVEL": "3"}
    result = subprocess.run(command, check=True, capture_output=True, text=True, env=quiet)
    return time.perf_counter() - start, result.stdout


def write_scenario(folder: Path, workload: Workload, steps: int) -> Path:
    files = {name: f"{name[0]}.npy" for name in workload.feeds}
    for name, file in files.items():
        np.save(folder / file, workload.feeds[name])
    step = {"feed": files, "fetch": [workload.fetch], "run": workload.run}
    path = folder / f"steps{steps}.json"
    path.write_text(json.dumps({"steps": [{"run": ["init"]}] + [step] * steps}))
    return path


def measure(binary: Path, name: str, folder: Path, repeats: int) -> str:
    original, fixed = folder / "original.pb", folder / "fixed.pb"
    with tf.Graph().as_default() as graph:
        workload = MODELS[name]()
        tf.compat.v1.global_variables_initializer()
    original.write_bytes(graph.as_graph_def().SerializeToString())
    timed(binary, "fix", original, "-o", fixed)
    short, long = (write_scenario(folder, workload, VERIFIED_STEPS + n) for n in (0, WARM_STEPS))

    # The rivals take turns, and each counts with its best time.
    rounds = [
        (
            timed(binary, "verify", original, fixed, "--scenario", short)[0],
            timed(*PEER, short, original, fixed)[0],
            timed(binary, "run", fixed, "--scenario", short)[0],
            timed(binary, "run", fixed, "--scenario", long)[0],
            float(timed(*PEER, long, fixed)[1]),
        )
        for _ in range(repeats)
    ]
    ours, theirs, few, many, their_step = map(min, zip(*rounds, strict=True))
    step = (many - few) / WARM_STEPS
    return (
        f"| {name} | {ours:.2f} s | {theirs:.2f} s | {ours / theirs:.2f} "
        f"| {step * 1000:.1f} ms | {their_step * 1000:.1f} ms | {step / their_step:.2f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--only", choices=MODELS, action="append")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="leave the models and scenarios in this folder")
    options = parser.parse_args()
    tf.compat.v1.disable_control_flow_v2()

    print("| Model | `verify` | TensorFlow | Ratio | Warm step | TensorFlow | Ratio |")
    print("| --- |" + " ---: |" * 6)
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.only or MODELS:
            folder = (options.keep or Path(scratch)) / name
            folder.mkdir(parents=True, exist_ok=True)
            print(measure(options.binary.resolve(), name, folder, options.repeats), flush=True)


if __name__ == "__main__":
    main()
