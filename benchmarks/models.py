"""The models that running.py times, built with ref variables as old code would have.

Usage: models.py MODEL OUTPUT_NODE FOLDER saves one as a SavedModel.
"""

import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

v1 = tf.compat.v1
Tensor = Any


class Workload(NamedTuple):
    """One step: its feeds by name, what it fetches, and what else it runs."""

    feeds: dict[str, Any]
    fetch: str
    run: list[str]


def variable(*shape: int, value: float | None = None) -> Tensor:
    scale = float(np.sqrt(2 / np.prod(shape[:-1])))
    first = (
        tf.random.truncated_normal(shape, stddev=scale) if value is None else tf.fill(shape, value)
    )
    return v1.Variable(first, use_resource=False)


def dense(x: Tensor, width: int) -> Tensor:
    return tf.nn.bias_add(tf.matmul(x, variable(x.shape[-1], width)), variable(width, value=0.0))


def inputs(*shape: int) -> tuple[Tensor, dict[str, Any]]:
    values = np.random.default_rng(0).random(shape, np.float32)
    return v1.placeholder(tf.float32, [None, *shape[1:]], name="x"), {"x:0": values}


def training(logits: Tensor, feeds: dict[str, Any]) -> Workload:
    logits = tf.identity(logits, name="logits")
    labels = v1.placeholder(tf.int32, [None], name="y")
    loss = tf.reduce_mean(
        tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits), name="loss"
    )
    v1.train.AdamOptimizer().minimize(loss, name="train")
    classes = np.arange(len(feeds["x:0"]), dtype=np.int32) % logits.shape[-1]
    return Workload(feeds | {"y:0": classes}, "loss:0", ["train"])


def mlp() -> Workload:
    x, feeds = inputs(128, 784)
    for _ in range(2):
        x = tf.nn.relu(dense(x, 512))
    return training(dense(x, 10), feeds)


def cnn() -> Workload:
    x, feeds = inputs(32, 32, 32, 3)
    for width in (32, 64, 128):
        x = tf.nn.conv2d(x, variable(3, 3, x.shape[-1], width), 1, "SAME")
        x = tf.nn.max_pool2d(
            tf.nn.relu(tf.nn.bias_add(x, variable(width, value=0.0))), 2, 2, "VALID"
        )
    return training(dense(tf.reshape(x, [-1, 4 * 4 * 128]), 10), feeds)


def lstm() -> Workload:
    steps, width = 50, 256
    x, feeds = inputs(32, steps, 64)
    kernel, bias = variable(64 + width, 4 * width), variable(4 * width, value=0.0)

    def cell(state: Tensor, row: Tensor) -> Tensor:
        gates = tf.nn.bias_add(tf.matmul(tf.concat([row, state[0]], 1), kernel), bias)
        admit, news, keep, show = tf.split(gates, 4, 1)
        memory = state[1] * tf.sigmoid(keep + 1) + tf.sigmoid(admit) * tf.tanh(news)
        return tf.tanh(memory) * tf.sigmoid(show), memory

    zeros = tf.zeros([tf.shape(x)[0], width])
    outputs, _ = tf.scan(cell, tf.transpose(x, [1, 0, 2]), (zeros, zeros))
    return training(dense(outputs[-1], 10), feeds)


def inception_v3() -> Workload:
    """The network of Szegedy et al. (2015), on one image."""

    def convolve(
        x: Tensor, *layers: tuple[int, int, int], stride: int = 1, padding: str = "SAME"
    ) -> Tensor:
        for index, (width, rows, columns) in enumerate(layers, 1):
            last = (stride, padding) if index == len(layers) else (1, "SAME")
            x = tf.nn.conv2d(x, variable(rows, columns, x.shape[-1], width), *last)
            statistics = [variable(width, value=value) for value in (1.0, 0.0, 0.0, 1.0)]
            x = tf.nn.relu(v1.nn.fused_batch_norm(x, *statistics, is_training=False)[0])
        return x

    def block(x: Tensor, pooled: int, *branches: Tensor) -> Tensor:
        return tf.concat(
            [*branches, convolve(tf.nn.avg_pool2d(x, 3, 1, "SAME"), (pooled, 1, 1))], 3
        )

    def shrink(x: Tensor, *branches: list[tuple[int, int, int]]) -> Tensor:
        parts = [convolve(x, *layers, stride=2, padding="VALID") for layers in branches]
        return tf.concat([*parts, tf.nn.max_pool2d(x, 3, 2, "VALID")], 3)

    def fork(x: Tensor) -> Tensor:
        return tf.concat([convolve(x, (384, 1, 3)), convolve(x, (384, 3, 1))], 3)

    x, feeds = inputs(1, 299, 299, 3)
    x = convolve(convolve(x, (32, 3, 3), stride=2, padding="VALID"), (32, 3, 3), padding="VALID")
    x = tf.nn.max_pool2d(convolve(x, (64, 3, 3)), 3, 2, "VALID")
    x = tf.nn.max_pool2d(convolve(x, (80, 1, 1), (192, 3, 3), padding="VALID"), 3, 2, "VALID")
    for pooled in (32, 64, 64):
        deep = convolve(x, (64, 1, 1), (96, 3, 3), (96, 3, 3))
        x = block(x, pooled, convolve(x, (64, 1, 1)), convolve(x, (48, 1, 1), (64, 5, 5)), deep)
    x = shrink(x, [(384, 3, 3)], [(64, 1, 1), (96, 3, 3), (96, 3, 3)])
    for n in (128, 160, 160, 192):
        deep = convolve(x, (n, 1, 1), (n, 7, 1), (n, 1, 7), (n, 7, 1), (192, 1, 7))
        x = block(
            x, 192, convolve(x, (192, 1, 1)), convolve(x, (n, 1, 1), (n, 1, 7), (192, 7, 1)), deep
        )
    x = shrink(x, [(192, 1, 1), (320, 3, 3)], [(192, 1, 1), (192, 1, 7), (192, 7, 1), (192, 3, 3)])
    for _ in range(2):
        deep = fork(convolve(x, (448, 1, 1), (384, 3, 3)))
        x = block(x, 192, convolve(x, (320, 1, 1)), fork(convolve(x, (384, 1, 1))), deep)
    tf.nn.softmax(dense(tf.reduce_mean(x, [1, 2]), 1000), name="classes")
    return Workload(feeds, "classes:0", [])


MODELS: dict[str, Callable[[], Workload]] = {
    "mlp": mlp,
    "cnn": cnn,
    "lstm": lstm,
    "inception_v3": inception_v3,
}


def save(name: str, output: str, folder: str) -> None:
    with tf.Graph().as_default() as graph, v1.Session() as session:
        MODELS[name]()
        session.run(v1.global_variables_initializer())
        x, y = (graph.get_tensor_by_name(f"{node}:0") for node in ("x", output))
        v1.saved_model.simple_save(session, folder, {"x": x}, {"y": y})


if __name__ == "__main__":
    save(*sys.argv[1:])
