"""Writes the checkpoint `sharded` into the current folder. It needs TensorFlow."""

import tempfile

import numpy as np
import tensorflow as tf

grid = np.arange(24, dtype=np.float32).reshape(4, 6)
words = np.array([b"", b"a\0b", b"c" * 200, b"d"], dtype=object)
shards = [
    [
        ("grid", "4 6 0,1:-", grid[:1]),
        ("grid", "4 6 1,3:0,2", grid[1:, :2]),
        ("words", "4 0,3", words[:3]),
        ("step", "", np.int64(7)),
        ("empty", "", np.zeros([0, 3], np.float64)),
    ],
    [
        ("grid", "4 6 1,3:2,4", grid[1:, 2:]),
        ("words", "4 3,1", words[3:]),
        ("vast", "1000000000000 999999999998,2", np.int8([1, 2])),
        ("handle", "", tf.raw_ops.OptionalNone()),
    ],
]

with tempfile.TemporaryDirectory() as folder:
    prefixes = [f"{folder}/part{i}" for i in range(len(shards))]
    for prefix, shard in zip(prefixes, shards, strict=True):
        names, specs, tensors = (list(column) for column in zip(*shard, strict=True))
        tf.raw_ops.SaveV2(
            prefix=prefix, tensor_names=names, shape_and_slices=specs, tensors=tensors
        )
    tf.raw_ops.MergeV2Checkpoints(checkpoint_prefixes=prefixes, destination_prefix="./sharded")
