"""Cases of complex numbers, special functions, linear algebra and seeded random numbers."""

import numpy as np
import tensorflow as tf
from values import SPECIAL, floats, ints, named, op, positive, unknown, v1, with_gradients


def complexes(*shape, dtype="F"):
    return (floats(*shape) + 1j * floats(*shape, low=-1.75) + 0.125 + 0.125j).astype(dtype)


def complex_numbers():
    z, w = complexes(2, 3), complexes(3)
    yield [make(x=z, y=w) for make in named("AddV2 Sub Mul RealDiv Pow SquaredDifference Equal")]
    yield op.DivNoNan(x=w, y=np.complex64([0, 1j, 2])), op.Mul(x=np.complex128(2j), y=w.astype("D"))
    names = "Neg Square Reciprocal Sign Sqrt Rsqrt Exp Expm1 Log Log1p Sin Cos Tan Sinh Cosh Tanh"
    yield [make(x=z) for make in named(names + " Sigmoid Asin Acos Atan Asinh Acosh Atanh")]
    yield [make(input=z) for make in named("Real Imag Conj Angle")], op.ComplexAbs(x=z)
    yield tf.complex(floats(2), 1.0), tf.cast(floats(2), tf.complex128), tf.cast(z, tf.float32)
    yield [make(input=z, axis=1) for make in named("Sum Prod Mean EuclideanNorm")]
    yield (
        tf.cumsum(z),
        tf.ones_like(z),
        tf.where([True, False, True], z, w),
        tf.where(z * [0, 1, 1]),
    )
    yield op.ClipByValue(t=z, clip_value_min=np.complex64(-1j), clip_value_max=np.complex64(1))
    yield tf.linalg.adjoint(z), op.ConjugateTranspose(x=z, perm=[1, 0])
    yield op.MatMul(a=z, b=z, transpose_b=True), op.BatchMatMulV2(x=z[None], y=z, adj_x=True)
    yield tf.math.unsorted_segment_sum(w, [1, 1, 0], 2), tf.math.segment_mean(w, [0, 0, 1])
    for make in named("Tanh Sqrt Rsqrt Reciprocal Sigmoid"):
        yield with_gradients(lambda x, make=make: make(x=x), w)


def fourier():
    for length in (1, 8, 12, 37):
        signal = complexes(length)
        yield op.FFT(input=signal / 8), op.IFFT(input=signal)
    yield op.FFT2D(input=complexes(2, 2, 3)), op.IFFT2D(input=complexes(3, 2))
    yield op.FFT3D(input=complexes(2, 2, 3)), op.IFFT3D(input=complexes(2, 3, 2))
    for length in (4, 5):
        yield (
            op.RFFT(input=floats(2, 6), fft_length=[length]),
            op.IRFFT(input=complexes(2, 4), fft_length=[length]),
        )
    for rank, (forward, back) in enumerate([named("RFFT2D IRFFT2D"), named("RFFT3D IRFFT3D")], 2):
        lengths = [2, 3, 4][-rank:]
        spectrum = forward(input=floats(2, 3, 4), fft_length=lengths)
        yield spectrum, back(input=spectrum, fft_length=lengths)
    yield tf.signal.rfft(floats(4, dtype="d"))
    yield op.RFFT(input=unknown(floats(3)), fft_length=[4])


def special_functions():
    x = np.array([0.01, 0.5, 1, 2.5, 7, 35, 90])
    both = np.concatenate([x, -x[:4] - 0.25]).astype("f")
    yield op.Lgamma(x=both), op.Lgamma(x=x), op.Digamma(x=both), op.Digamma(x=x)
    yield op.Lgamma(x=[0.0, -2, np.inf, np.nan]), op.Digamma(x=[0.0, -2])
    shares = np.array([0, 1e-20, 1e-4, 0.3, 0.5, 0.6, 0.99, 1])
    yield op.Ndtri(x=shares), op.Ndtri(x=shares.astype("f"))
    yield op.Erfinv(x=shares[2:] * 2 - 1), op.Erfinv(x=np.float32([-1, -0.5, 0, 0.9]))
    x = x.astype("f")
    yield [make(a=x[:6, None], x=x[1:5]) for make in named("Igamma Igammac")]
    yield [op.IgammaGradA(a=x[1:5], x=2.0), op.RandomGammaGrad(alpha=x[1:5], sample=x[2:6] / 4)]
    yield op.Betainc(a=x[:5], b=2.0, x=shares[3:].astype("f")), op.Zeta(x=x[3:5, None], q=x[1:])
    yield op.Polygamma(a=[[0.0], [1], [2]], x=x[1:])
    yield [
        getattr(op, "Bessel" + kind)(x=both[:6])
        for kind in ["I0", "I1", "J0", "J1", "Y0", "Y1", "K0", "K1"]
    ]
    yield [getattr(op, "Bessel" + kind)(x=x) for kind in ("I0e", "I1e", "K0e", "K1e")]
    for dtype in "fd":
        yield [make(x=np.array([88.5, 89.5], dtype)) for make in named("BesselI0 BesselI1 Expint")]
        yield op.BesselI1(x=np.array(-89.5, dtype))
    yield [make(x=both[:6]) for make in named("Dawsn Expint Spence")]
    yield [make(x=both[[0, 1, 2, 3, 4, 8]]) for make in named("FresnelCos FresnelSin Dawsn")]
    after = op.NextAfter(x1=SPECIAL[2:8], x2=1.0)
    yield tf.bitcast(after, tf.int32), op.PopulationCount(x=ints(5))
    yield tf.linalg.cross(floats(2, 3), positive(2, 3)), tf.math.cumulative_logsumexp(floats(4))
    yield op.Cast(x=[1.01171875, np.nan], DstT=tf.bfloat16, Truncate=True)


def linear_algebra():
    square = floats(2, 3, 3, dtype="d") + 3 * np.eye(3)
    for matrix in (square, complexes(3, 3, dtype="D")):
        right = matrix[..., :2] + 1
        hermitian = matrix @ np.conj(np.swapaxes(matrix, -1, -2))
        yield op.Cholesky(input=hermitian), op.MatrixDeterminant(input=matrix), op.Lu(input=matrix)
        yield op.LogMatrixDeterminant(input=matrix), op.MatrixInverse(input=matrix, adjoint=True)
        yield op.MatrixSolve(matrix=matrix, rhs=right), op.Qr(input=right, full_matrices=True)
        yield op.MatrixTriangularSolve(matrix=matrix, rhs=right, lower=False, adjoint=True)
        # A singular vector or an eigenvector may have any phase.
        for wide in (right, tf.linalg.adjoint(right)):
            s, u, v = op.Svd(input=wide)
            yield s, tf.abs(u), tf.matmul(u * s[..., None, :], v, adjoint_b=True) + 1
        values, vectors = op.SelfAdjointEigV2(input=hermitian)
        yield values, tf.abs(vectors)
    yield op.Qr(input=floats(2, 3)), op.Svd(input=floats(4, 2), compute_uv=False)[0]
    for lower in (False, True):
        yield op.BandedTriangularSolve(matrix=positive(2, 4), rhs=floats(4, 1), lower=lower)
    for fast in (False, True):
        arguments = {"rhs": floats(4, 1, dtype="d"), "l2_regularizer": np.float64(0.5)}
        yield op.MatrixSolveLs(matrix=floats(4, 2, dtype="d"), fast=fast, **arguments)
    yield op.Cholesky(input=[[1.0, 2], [2, 1]]), op.MatrixDeterminant(input=np.ones((2, 2), "f"))
    yield (
        op.MatrixTriangularSolve(matrix=[[0.0]], rhs=[[1.0]]),
        tf.linalg.det([[np.inf, 1], [1, 1]]),
    )
    yield op.LogMatrixDeterminant(input=[[[x, 1.0], [1, 1]] for x in (-np.inf, np.nan, 1)])
    yield op.MatrixInverse(input=np.ones((2, 2), "f"))
    yield op.MatrixInverse(input=unknown(floats(2, 3)))


def stateless():
    seed, random = [7, -2], tf.random
    for dtype in (tf.float32, tf.float64, tf.half, tf.bfloat16):
        yield (
            op.StatelessRandomUniform(shape=[5], seed=seed, dtype=dtype),
            random.stateless_normal([3], seed, dtype=dtype),
            random.stateless_truncated_normal([9], seed, dtype=dtype),
        )
    for dtype in (tf.int32, tf.int64):
        yield (
            random.stateless_uniform([5], seed, -3, 1000, dtype),
            random.stateless_uniform([3], seed, None, None, dtype),
        )
    yield op.StatelessRandomGetKeyCounter(seed=seed), random.split(seed), random.fold_in(seed, 3)
    yield random.stateless_categorical(floats(2, 4), 5, seed)
    yield random.experimental.stateless_shuffle(tf.range(9), seed)
    yield random.stateless_gamma([3, 3], seed, [0.5, 1.0, 4.0])
    yield random.stateless_poisson([4, 2], seed, [3.0, 40.0])
    boxes = [[[0.1, 0.2, 0.6, 0.9]]]
    for k in range(3):
        yield tf.image.stateless_sample_distorted_bounding_box([40, 50, 3], boxes, [k, 1])
    state = v1.Variable(np.int64([-5, 0, 9]), use_resource=True)
    with tf.control_dependencies([state.initializer]):
        generator = random.Generator(state=state, alg="philox")
        first = generator.normal([2])
    with tf.control_dependencies([first]):
        yield first, generator.uniform([2])
    with tf.control_dependencies([op.RngSkip(resource=state.handle, algorithm=1, delta=3)]):
        yield state.read_value()
    yield op.StatelessRandomGetAlg(), op.StatelessRandomGetKeyCounterAlg(seed=seed)
    yield op.StatelessRandomGammaV2(shape=[2], seed=seed, alpha=2.0)
    yield op.RandomPoissonV2(shape=[2], rate=0.0)
    # Only the whole image covers this box.
    whole = {"image_size": [4, 6, 3], "bounding_boxes": [[[0.0, 0, 1, 1]]], "min_object_covered": 1}
    yield op.SampleDistortedBoundingBox(**whole), op.SampleDistortedBoundingBoxV2(**whole)
    yield op.StatelessRandomUniform(shape=[2], seed=unknown([1, 2, 3]))
    yield tf.shape(random.gamma([2], [1.0, 2, 3])), tf.shape(random.poisson([2], [1.0]))


def bounded_sampling():
    seed = [7, -2]
    for dtype in (np.float32, np.float64, np.float16):
        counts, chances = dtype([[0], [7], [25.5], [900]]), dtype([0, 0.03, 0.4, 0.5, 0.9, 1])
        for result in (tf.int32, dtype):
            yield op.StatelessRandomBinomial(
                shape=[3, 4, 6], seed=seed, counts=counts, probs=chances, dtype=result
            )
        # Wide bounds, narrow ones, and each tail: TensorFlow has three methods.
        low, high = dtype([-3, 0.5, 3, -np.inf, -9]), dtype([4, 1.5, np.inf, -2, -4])
        yield tf.random.stateless_parameterized_truncated_normal(
            [7, 2, 5], seed, dtype([[0], [0.25]]), dtype(1.5), low, high
        )
    yield tf.random.stateless_binomial([2], seed, 5.0, np.nan, tf.float32)
    yield tf.random.stateless_binomial(unknown([2]), seed, [5.0, 6, 7], 0.5)
    bounds = {"means": 0.0, "minvals": [0.0, 8], "maxvals": [1.0, 9]}
    yield tf.floor(op.ParameterizedTruncatedNormal(shape=[2, 3], stdevs=1.0, **bounds))
    yield op.StatelessParameterizedTruncatedNormal(shape=[2], seed=seed, stddevs=0.0, **bounds)


def diagonals():
    matrices = floats(2, 3, 4)
    for k in (1, -2, (-1, 2)):
        for align in ("RIGHT_LEFT", "LEFT_RIGHT"):
            band = tf.linalg.diag_part(matrices, k=k, padding_value=9, align=align)
            yield band, tf.linalg.diag(band, k=k, padding_value=7, align=align)
            yield tf.linalg.set_diag(matrices, band + 1, k=k, align=align)
    yield op.MatrixDiagPartV3(input=unknown(matrices), k=4, padding_value=0.0)
    yield op.MatrixBandPart(input=matrices, num_lower=4, num_upper=0)


def indexing():
    bad = {"indices": [[1], [7], [-1]], "bad_indices_policy": "IGNORE"}
    yield op.GatherNd(params=floats(3, 2), **bad)
    yield op.ScatterNd(updates=floats(3, 2), shape=[2, 2], **bad)
    yield tf.scatter_nd([[1], [1]], ["a", "b"], [3]), tf.one_hot([1, 0], 2, "on", "off")
    for make in named("InplaceUpdate InplaceAdd InplaceSub"):
        yield make(x=tf.constant(floats(3, 2)) * 1, i=[2, -3], v=positive(2, 2))
    # The constant itself changes, but only for later steps with the same fetches.
    target = tf.constant(positive(3, 2))
    added = op.InplaceAdd(x=target, i=[1], v=positive(1, 2))
    yield from (target, added, added, target, [added, target], [added, target])
    yield op.ParallelConcat(values=[floats(1, 2), positive(1, 2)], shape=[2, 2])
    yield tf.unravel_index([5, 7], [3, 4]), tf.nn.approx_max_k(tf.constant([[1.0, 4], [3, 2]]), 1)
    yield op.NthElement(input=floats(2, 5), n=1), op.NthElement(input=ints(5), n=3, reverse=True)
    yield op.DataFormatDimMap(x=[0, 1, -1]), op.DataFormatVecPermute(x=[1, 2, 3, 4])
    yield op.DataFormatVecPermute(x=[[1, 2], [3, 4]], src_format="NHWC", dst_format="WNHC")
    picks = {"indices": [3, 1, 1], "segment_ids": [0, 0, 1], "dense_output_dim0": 5}
    for kind in ("Sum", "Mean", "SqrtN"):
        yield getattr(op, f"SparseSegment{kind}GradV2")(grad=floats(2, 2), **picks)
    yield tf.bitcast(tf.gather(tf.bitcast(np.int8([1, -2]), tf.qint8), [1]), tf.int8)
    yield tf.bitcast(tf.zeros([2], tf.qint8), tf.int8)
    yield op.Sum(input=floats(2, 2), axis=unknown([0, 0]))
    yield op.Cumsum(x=floats(2), axis=unknown([0]))
    yield op.UnsortedSegmentSum(data=floats(1), segment_ids=[0], num_segments=unknown([1]))
    yield op.ConcatOffset(concat_dim=0, shape=[[2, 3], [2, 4]])
    yield op.Cast(x=1, DstT=tf.string)


FAMILIES = [
    complex_numbers,
    fourier,
    special_functions,
    linear_algebra,
    stateless,
    bounded_sampling,
    diagonals,
    indexing,
]
