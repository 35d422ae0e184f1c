"""Cases of arithmetic and control flow. record.py says what a case is."""

import numpy as np
import tensorflow as tf
from values import SPECIAL, WORDS, floats, ints, named, op, positive, unknown, v1, with_gradients


def arithmetic():
    nonzero = np.array([3, -3, 1, -1, 7], "i")
    for make in named("Add AddV2 Sub Mul Maximum Minimum SquaredDifference"):
        yield make(x=floats(2, 1, 3), y=floats(2, 1)), make(x=ints(5), y=nonzero)
    for make in named("Div RealDiv FloorDiv FloorMod Mod TruncateMod Pow DivNoNan MulNoNan Xdivy"):
        yield make(x=SPECIAL[:7, None], y=SPECIAL[[0, 2, 5]])
    for make in named("Div FloorDiv TruncateDiv FloorMod Mod"):
        yield make(x=ints(4, 1), y=nonzero), make(x=ints(5, dtype="q"), y=nonzero.astype("q"))
        yield make(x=ints(2), y=[1, 0])
    yield op.FloorDiv(x=np.uint8([200, 7]), y=np.uint8(3)), op.Pow(x=nonzero, y=[0, 1, 9, 3, 5])
    yield op.Pow(x=2, y=-1)
    yield op.Add(x=unknown(floats(2)), y=floats(3))
    yield op.Add(x=WORDS, y="!"), op.AddN(inputs=[floats(3), positive(3), floats(3)])
    yield (
        op.Maximum(x=SPECIAL, y=1.0),
        op.ClipByValue(t=floats(6), clip_value_min=-1, clip_value_max=1),
    )
    for make in named("Neg Abs Sign Square Reciprocal Floor Ceil Round"):
        yield make(x=SPECIAL), make(x=floats(4, dtype="d")), make(x=floats(4, dtype="e"))
    yield op.Rint(x=SPECIAL)
    yield [make(x=ints(6)) for make in named("Neg Abs Sign Square Invert")]
    for make in named("BitwiseAnd BitwiseOr BitwiseXor LeftShift RightShift"):
        yield make(x=ints(5), y=[0, 1, 3, 31, 40]), make(x=np.uint8([200, 7]), y=np.uint8(2))


def casts():
    dtypes = [tf.bool, tf.int8, tf.uint8, tf.int32, tf.uint32, tf.int64, tf.uint64]
    dtypes += [tf.half, tf.bfloat16, tf.float32, tf.float64]
    for source in dtypes:
        value = tf.cast([0, 1, 2.75, 100.3], source)
        yield [tf.cast(value, target) for target in dtypes]
    yield tf.cast([-2.75, 300.5], tf.int32), tf.cast([-1, 300], tf.uint8), tf.cast(SPECIAL, tf.bool)
    yield tf.cast(SPECIAL, tf.bfloat16), tf.cast(tf.constant([1.00390625, 1.01171875]), tf.bfloat16)
    yield tf.bitcast(floats(2), tf.uint8), tf.bitcast(np.uint8([[1, 2, 3, 4]]), tf.int32)


def functions():
    names = "Sqrt Rsqrt Exp Expm1 Log Log1p Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh Acosh"
    for make in named(names + " Atanh Erf Erfc Sigmoid"):
        yield make(x=SPECIAL), make(x=positive(3).astype("d") / 5)
    yield op.Sin(x=1e5), op.Log(x=1e-30), op.Exp(x=[-100.0, 88.0, 100.0])
    for make in named("Sqrt Rsqrt Reciprocal Tanh Sigmoid"):
        yield with_gradients(lambda x, make=make: make(x=x), positive(5))
    for make in named("Relu Relu6 LeakyRelu Elu Selu Softplus Softsign"):
        yield with_gradients(lambda x, make=make: make(features=x), SPECIAL[:10])
    yield op.Atan2(y=floats(3, 1), x=floats(3)), op.Xlogy(x=SPECIAL[:4], y=positive(4))
    yield op.Xlog1py(x=SPECIAL[:4], y=positive(4)), op.Relu(features=ints(4))


def comparisons():
    for make in named("Equal NotEqual Less LessEqual Greater GreaterEqual"):
        yield (
            make(x=SPECIAL, y=0.5),
            make(x=ints(3, 1), y=ints(3)),
            make(x=np.uint8([9, 200]), y=np.uint8(9)),
        )
    yield op.Equal(x=WORDS, y="a"), op.NotEqual(x=WORDS, y=WORDS[0])
    yield op.Equal(x=[1, 2], y=unknown([1, 2, 3]), incompatible_shape_error=False)
    yield [make(x=SPECIAL) for make in named("IsNan IsInf IsFinite")]
    yield op.ApproximateEqual(x=[1.0, 2.0], y=[1.000001, 2.1])
    mask = floats(2, 3) > 0
    yield op.LogicalAnd(x=mask, y=mask[0]), op.LogicalOr(x=mask, y=mask[0]), op.LogicalNot(x=mask)
    for condition in (True, [False, True], mask):
        yield op.Select(condition=condition, x=floats(2, 3), y=positive(2, 3))
        yield op.Select(condition=condition, x=WORDS, y=WORDS[::-1])
    yield op.SelectV2(condition=mask[0], t=floats(2, 1), e=1.0)
    yield op.CheckNumerics(tensor=floats(2), message="m")
    yield op.CheckNumerics(tensor=[1.0, np.inf], message="m")


def reductions():
    for make in named("Sum Prod Max Min Mean EuclideanNorm"):
        yield [make(input=floats(2, 3, 4), axis=axes) for axes in ([0], [-1], [0, 2], [0, 1, 2])]
        yield make(input=ints(3, 4), axis=1, keep_dims=True), make(input=floats(0, 2), axis=0)
    yield op.Sum(input=tf.fill([3000], np.float16(1)), axis=0), op.Max(input=SPECIAL, axis=0)
    long = tf.cast(tf.range(300_000) % 7, tf.float32)
    yield op.Sum(input=long, axis=0), op.Sum(input=tf.reshape(long, [-1, 3]), axis=0)
    yield (
        op.Max(input=tf.reshape(long * long, [5, -1]), axis=1),
        op.Sum(input=floats(2), axis=tf.zeros([0], tf.int32)),
    )
    yield op.All(input=floats(3, 2) > -1, axis=1), op.Any(input=floats(3, 2) > 1, axis=0)
    yield op.L2Loss(t=floats(3, 2))
    for make in named("ArgMax ArgMin"):
        yield (
            make(input=floats(3, 9), dimension=1),
            make(input=ints(3, 4), dimension=0, output_type=tf.int32),
        )
        yield make(input=[1.0, np.nan, 3.0, 3.0, 1.0], dimension=0)
    for make in named("Cumsum Cumprod"):
        for exclusive, reverse, axis in ((False, False, 0), (True, False, 1), (True, True, -1)):
            yield make(x=floats(3, 4), axis=axis, exclusive=exclusive, reverse=reverse)


def segments():
    data, ids = floats(4, 2), [0, 0, 2, 3]
    for make in named("SegmentSum SegmentProd SegmentMax SegmentMin SegmentMean"):
        yield make(data=data, segment_ids=ids)
    yield op.SegmentSum(data=data, segment_ids=[1, 0, 2, 3])
    for kind in ("Sum", "Prod", "Max", "Min"):
        make = getattr(op, "UnsortedSegment" + kind)
        yield make(data=data, segment_ids=[2, -1, 0, 2], num_segments=4)
        yield make(data=ints(2, 2, 3), segment_ids=[[1, 0], [1, 1]], num_segments=3)
    yield op.UnsortedSegmentSum(data=data, segment_ids=ids, num_segments=3)
    for kind in ("Sum", "Mean", "SqrtN"):
        picks = {"indices": [3, 1, 1, 0], "segment_ids": ids}
        yield getattr(op, f"SparseSegment{kind}")(data=data, **picks)
        yield getattr(op, f"SparseSegment{kind}WithNumSegments")(data=data, num_segments=5, **picks)
        yield getattr(op, f"SparseSegment{kind}Grad")(grad=data, output_dim0=5, **picks)


def products():
    for dtype in "fdei":
        a, b = (floats(3, 4) * 4).astype(dtype), (floats(4, 2) * 4).astype(dtype)
        yield op.MatMul(a=a, b=b), op.MatMul(a=a.T, b=b.T, transpose_a=True, transpose_b=True)
    yield (
        op.MatMul(a=floats(1, 4), b=floats(1, 4), transpose_b=True),
        op.MatMul(a=floats(2, 0), b=floats(0, 3)),
    )
    yield op.MatMul(a=floats(4, 1), b=floats(4, 2), transpose_a=True)
    yield op.MatMul(a=floats(35, 70), b=floats(70, 33))[::8, ::8]
    yield op.BatchMatMul(x=floats(2, 3, 2), y=floats(2, 3, 2), adj_x=True)
    yield (
        op.BatchMatMulV2(x=floats(2, 1, 2, 3), y=floats(3, 3, 2)),
        op.BatchMatMulV2(x=floats(2, 2, 3), y=floats(3, 2)),
    )
    yield op.MatMul(a=unknown(floats(2, 3)), b=floats(2, 3))
    for equation, shapes in {
        "abc,cd->abd": [(2, 2, 3), (3, 2)],
        "...ij,...kj->...ki": [(2, 2, 3), (4, 3)],
        "ab,ab->": [(2, 3), (2, 3)],
        "iij->ji": [(3, 3, 2)],
        "i->ii": [(2,)],
        "ab,c->ca": [(2, 3), (2,)],
    }.items():
        yield op.Einsum(inputs=[floats(*shape) for shape in shapes], equation=equation)


def control_flow():
    def nested(x):
        def outer(i, total):
            def inner(j, part):
                return j + 1, tf.cond(j % 2 > 0, lambda: part * x, lambda: part + tf.tanh(x))

            return i + 1, tf.while_loop(lambda j, _: j < i, inner, [0, total])[1]

        return tf.while_loop(lambda i, _: i < 4, outer, [0, x])[1]

    def untaken(x):
        loop = lambda: tf.while_loop(lambda y: y[0] < 9, lambda y: [y * 2], [x])[0]  # noqa: E731
        return tf.cond(x[0] < 0, loop, lambda: -x)

    for choose_form in (v1.disable_control_flow_v2, v1.enable_control_flow_v2):
        choose_form()
        yield with_gradients(nested, positive(2)), with_gradients(untaken, positive(2))
        yield with_gradients(lambda x: tf.scan(lambda a, b: a * b, x), floats(3, 2))
        yield [tf.switch_case(tf.constant(k), [lambda: 10, lambda: 20]) for k in (0, 1, 7)]
    yield tf.function(nested)(tf.constant([0.5]))
    _, dead = op.Switch(data=1.0, pred=False)
    yield op.Merge(inputs=[dead, 2.0])
    yield dead


FAMILIES = [arithmetic, casts, functions, comparisons, reductions, segments, products, control_flow]
