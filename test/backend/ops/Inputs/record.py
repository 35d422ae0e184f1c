"""Usage: record.py [FAMILY...]

Rewrites recorded/ with the graphs of the *_cases.py files, and what TensorFlow gives for them. Each
family is a function that builds one graph, and yields the tensors to fetch in each step of one
session. A step may be one that fails.
"""

import contextlib
import gzip
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

os.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"

import array_cases
import feature_cases
import host_cases
import image_cases
import layer_cases
import math_cases
import numeric_cases
import numpy as np
import tensorflow as tf

HERE = Path(__file__).resolve().parent
CASES = [
    array_cases,
    feature_cases,
    host_cases,
    image_cases,
    layer_cases,
    math_cases,
    numeric_cases,
]


def describe(value):
    """The dtype, the shape and the elements, as replay.py reads them from a .npy file."""
    array = np.asarray(value)
    if array.dtype.kind in "OS":
        texts = [text.rstrip(b"\0").decode("latin-1") for text in array.flat]
        return ["S", array.shape, texts]
    if array.dtype == tf.bfloat16.as_numpy_dtype:
        array = array.astype(np.float32)
    elements = array.ravel()
    if array.dtype.kind == "c":
        elements = elements.view(elements.real.dtype)
    if elements.dtype == np.float32:  # Only the digits that it needs.
        elements = np.array([float(str(element)) for element in elements])
    return [array.dtype.str[1:], array.shape, elements.tolist()]


def run(session, tensors):
    try:
        values = [describe(value) for value in session.run(tensors)]
    except tf.errors.OpError:
        values = None
    return {"fetch": [tensor.name for tensor in tensors], "values": values}


def record(family):
    config = tf.compat.v1.ConfigProto()
    config.graph_options.rewrite_options.disable_meta_optimizer = True
    config.graph_options.optimizer_options.opt_level = tf.compat.v1.OptimizerOptions.L0
    with tf.Graph().as_default() as graph:
        fetches = [tf.nest.flatten(step, expand_composites=True) for step in family()]
    with tf.compat.v1.Session(graph=graph, config=config) as session:
        steps = [json.dumps(run(session, tensors)) for tensors in fetches]
    stem = HERE / "recorded" / family.__name__
    encoded = graph.as_graph_def().SerializeToString(deterministic=True)
    stem.with_suffix(".pb.gz").write_bytes(gzip.compress(encoded, mtime=0))
    stem.with_suffix(".jsonl").write_text("\n".join(steps) + "\n")


with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    shutil.copytree(HERE / "assets", folder, dirs_exist_ok=True)
    for cases in CASES:
        for family in cases.FAMILIES:
            if family.__name__ in sys.argv[1:] or not sys.argv[1:]:
                record(family)
