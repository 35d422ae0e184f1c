"""Times the training step of `model` in TensorFlow, without TF32, to set beside that of `run`."""

import os
import subprocess
import time
from pathlib import Path

import tensorflow as tf
from google.protobuf import text_format

STEPS = int(os.environ.get("STEPS", "10000")) // 5


def main() -> None:
    command = [str(Path(__file__).with_name("model")), "1", os.environ.get("WIDTH", "2048")]
    graph = text_format.Parse(subprocess.check_output(command), tf.compat.v1.GraphDef())
    tf.config.experimental.enable_tensor_float_32_execution(False)
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        tf.import_graph_def(graph, name="")
        session.run("init")
        session.run("train")
        start = time.perf_counter()
        for _ in range(STEPS):
            session.run("train")
        microseconds = (time.perf_counter() - start) / STEPS * 1e6
    device = "a GPU" if tf.config.list_physical_devices("GPU") else "the CPU"
    print(f"train: {microseconds:.0f} us in TensorFlow, on {device}")


main()
