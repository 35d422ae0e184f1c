"""Cases of ops that move elements. record.py says what a case is."""

import numpy as np
import tensorflow as tf
from values import WORDS, floats, ints, op, positive, unknown, updated, with_gradients


def shapes():
    x = unknown(floats(2, 1, 3))
    yield (
        op.Shape(input=x, out_type=tf.int64),
        op.ShapeN(input=[x, 1.0]),
        op.Size(input=x),
        op.Rank(input=x),
    )
    yield op.Reshape(tensor=x, shape=[-1, 2]), op.Reshape(tensor=floats(0, 4), shape=[-1, 2])
    yield op.Reshape(tensor=x, shape=[4, -1])
    yield op.Squeeze(input=x), op.Squeeze(input=x, axis=[-2]), op.ExpandDims(input=x, axis=-1)
    yield op.Squeeze(input=x, axis=[0])
    yield op.EnsureShape(input=x, shape=[2, None, 4])
    for a, b in (([2, 3, 1], [4]), ([1, 2], [1, 2]), ([1, 1], [1]), ([], [3, 1]), ([1, 5], [5])):
        a, b = tf.constant(a, tf.int32), tf.constant(b, tf.int32)
        yield op.BroadcastGradientArgs(s0=a, s1=b), op.BroadcastArgs(s0=a, s1=b)
    yield op.ConcatOffset(concat_dim=-1, shape=[[2, 3], [2, 1], [2, 5]])


def fills():
    yield (
        op.Fill(dims=[2, 2], value=1.5),
        op.Fill(dims=[2], value="a"),
        op.Empty(shape=[2], dtype=tf.int32, init=True),
    )
    yield op.ZerosLike(x=WORDS), op.ZerosLike(x=floats(2)), op.OnesLike(x=ints(2))
    yield (
        op.Range(start=5, limit=-2, delta=-3),
        op.Range(start=0.0, limit=1.0, delta=0.1),
        op.Range(start=2, limit=2, delta=1),
    )
    yield op.Range(start=unknown(5), limit=0, delta=1)
    yield op.LinSpace(start=1.0, stop=2.0, num=4), op.LinSpace(start=1.0, stop=2.0, num=1)
    for axis in (-1, 0, 1):
        yield op.OneHot(indices=[[0, 2], [-1, 5]], depth=3, on_value=2.0, off_value=-1.0, axis=axis)
    yield tf.linalg.band_part(floats(2, 3, 4), 1, -1), tf.linalg.band_part(floats(3, 3), 0, 1)
    yield tf.linalg.diag(floats(2, 2)), tf.linalg.diag_part(floats(2, 2, 3)), tf.eye(2, 3)
    yield op.Diag(diagonal=floats(2)), op.DiagPart(input=floats(2, 2, 2, 2))


def slices():
    x = unknown(floats(3, 4, 2))
    yield (
        op.Slice(input=x, begin=[1, 1, 0], size=[-1, 2, 1]),
        op.Slice(input=WORDS, begin=[0, 3], size=[1, 0]),
    )
    yield op.Slice(input=x, begin=unknown([1, 3, 0]), size=[1, 2, 1])
    s = np.s_
    for index in (
        s[1],
        s[-1, ::-2],
        s[..., 0],
        s[None, 1:, ..., None],
        s[5:1],
        s[-9:9:2, 3:0:-1, -1],
        s[:, -9::-1],
    ):
        yield with_gradients(lambda x, index=index: x[index], floats(3, 4, 2))
    yield x[3]
    yield tf.constant(WORDS)[::-1, 1:], tf.constant(floats(4, 16))[1:3][1:, :3]
    yield tf.constant(floats(2, 3) * (1 + 2j), tf.complex128)[::-1, 1]
    yield tf.reshape(tf.range(50_000), [-1, 5])[::-1, ::-2][-3:]
    yield (
        op.ConcatV2(values=[x, x[:, :1], x[:, :0]], axis=-2),
        op.Concat(concat_dim=0, values=[WORDS, WORDS]),
    )
    yield op.ConcatV2(values=[x, x[:, :1]], axis=0)
    yield (
        op.Pack(values=[x[0], x[1]], axis=-1),
        op.Pack(values=[1]),
        op.Unpack(value=x, num=2, axis=2),
    )
    yield (
        op.Split(axis=1, value=x, num_split=2),
        op.SplitV(value=x, size_splits=[1, -1, 0], axis=0, num_split=3),
    )
    yield op.Split(axis=0, value=x, num_split=2)
    yield op.TensorStridedSliceUpdate(
        input=floats(3, 2), begin=[2], end=[0], strides=[-1], value=[7.0, 8.0]
    )


def rearranging():
    x = floats(2, 3, 2)
    yield (
        op.Transpose(x=x, perm=[2, 0, 1]),
        op.Transpose(x=WORDS, perm=[1, 0]),
        op.Transpose(x=x[:1], perm=[1, 0, 2]),
    )
    yield (
        op.Tile(input=x[0], multiples=[2, 2]),
        op.Tile(input=x, multiples=[1, 0, 1]),
        op.BroadcastTo(input=x[0, 0], shape=[2, 1, 2]),
    )
    yield (
        op.ReverseV2(tensor=x, axis=[0, -1]),
        op.Reverse(tensor=x, dims=[False, True, False]),
        op.Roll(input=x, shift=[4, -1], axis=[1, 0]),
    )
    margins = [[1, 0], [2, 1]]
    yield (
        op.Pad(input=x[0], paddings=margins),
        op.PadV2(input=WORDS, paddings=margins, constant_values="-"),
    )
    for mode in ("REFLECT", "SYMMETRIC"):
        yield with_gradients(lambda x, mode=mode: tf.pad(x, margins, mode), floats(2, 3))
    yield with_gradients(
        lambda x: tf.space_to_batch(x, [2, 3], [[1, 0], [0, 1]]), floats(2, 3, 2, 1)
    )
    yield with_gradients(
        lambda x: op.SpaceToBatch(input=x, paddings=[[0, 0], [1, 1]], block_size=2),
        floats(1, 2, 2, 2),
    )
    yield with_gradients(lambda x: tf.nn.space_to_depth(x, 2), floats(1, 2, 4, 2))


def gathers():
    x = floats(3, 2, 2)
    yield (
        op.Gather(params=WORDS, indices=[1, 1, 0]),
        op.GatherV2(params=x, indices=[[1], [0]], axis=-1),
        op.GatherV2(params=x, indices=2, axis=0),
    )
    yield op.GatherV2(params=x, indices=[[1, 0], [0, 0], [1, 1]], axis=2, batch_dims=1)
    yield op.GatherV2(
        params=tf.reshape(tf.range(4000.0), [100, 40]), indices=tf.range(4000) % 97, axis=0
    )[-2:, :2]
    yield op.GatherV2(params=x, indices=[3], axis=0)
    yield (
        op.GatherNd(params=x, indices=[[[2, 1]], [[0, 0]]]),
        op.GatherNd(params=x, indices=[1, 1, 1]),
    )
    yield op.GatherNd(params=x, indices=[[0, 2]])
    yield op.ReverseSequence(input=floats(2, 4, 2), seq_lengths=[3, 0], seq_dim=1)
    yield op.ReverseSequence(input=floats(3, 1, 2), seq_lengths=[2, 3], seq_dim=0, batch_dim=2)
    yield op.ReverseSequence(input=x, seq_lengths=[3, 1, 1], seq_dim=1)
    table = op.VarHandleOp(dtype=tf.float32, shape=x.shape, shared_name="table")
    with tf.control_dependencies([op.AssignVariableOp(resource=table, value=x)]):
        yield (
            op.ResourceGather(resource=table, indices=[2, 2], dtype=tf.float32),
            op.VariableShape(input=table),
        )
        yield op.ResourceGather(
            resource=table, indices=[[1], [0], [1]], dtype=tf.float32, batch_dims=1
        )
        yield op.ResourceGatherNd(resource=table, indices=[[2, 1]], dtype=tf.float32)


def scatters():
    x, rows = floats(4, 2), {"indices": [[3], [0], [3]], "updates": positive(3, 1, 2)}
    cells = {"indices": [[3, 1], [0, 0], [3, 1]], "updates": positive(3)}
    for kind in ("Update", "Add", "Sub", "Min", "Max", "Mul", "Div"):
        yield updated(getattr(op, "Scatter" + kind), False, {"ref": x}, **rows)
        yield updated(
            getattr(op, "ResourceScatter" + kind),
            True,
            {"resource": x},
            indices=[1, 1],
            updates=0.5,
        )
    for kind in ("Update", "Add", "Sub", "Min", "Max"):
        yield updated(getattr(op, "ScatterNd" + kind), False, {"ref": x}, **cells)
        yield updated(getattr(op, "ResourceScatterNd" + kind), True, {"ref": x}, **cells)
        yield getattr(op, "TensorScatter" + kind)(
            tensor=x, indices=[[1], [1]], updates=positive(2, 2)
        )
    yield updated(op.ScatterAdd, False, {"ref": x}, indices=[4], updates=1.0)
    yield (
        op.ScatterNd(shape=[4, 2], **cells),
        op.ScatterNd(indices=[[2], [0]], updates=[5, 6], shape=[3]),
    )
    yield op.DynamicStitch(
        indices=[[[2], [0]], 1, [2]], data=[floats(2, 1, 2), floats(2), positive(1, 2)]
    )
    yield updated(
        op.StridedSliceAssign,
        False,
        {"ref": x},
        begin=[3],
        end=[0],
        strides=[-2],
        value=positive(2, 2),
    )


FAMILIES = [shapes, fills, slices, rearranging, gathers, scatters]
