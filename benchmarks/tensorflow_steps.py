"""Usage: tensorflow_steps.py SCENARIO MODEL...

Runs a scenario on each GraphDef in TensorFlow, and prints the median seconds of the later half of
the last model's steps.
"""

import json
import statistics
import sys
import time
from pathlib import Path

import numpy as np
import tensorflow as tf

scenario = Path(sys.argv[1])
for model in sys.argv[2:]:
    seconds = []
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        tf.import_graph_def(tf.compat.v1.GraphDef.FromString(Path(model).read_bytes()), name="")
        for step in json.loads(scenario.read_text())["steps"]:
            feed = {
                name: np.load(scenario.parent / file) for name, file in step.get("feed", {}).items()
            }
            start = time.perf_counter()
            session.run(step.get("fetch", []) + step["run"], feed)
            seconds.append(time.perf_counter() - start)
print(statistics.median(seconds[len(seconds) // 2 :]))
