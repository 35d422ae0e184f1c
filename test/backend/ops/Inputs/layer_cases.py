"""Cases of the layers of networks, and their optimizers. record.py says what a case is."""

from functools import partial

import numpy as np
import tensorflow as tf
from values import floats, ints, op, positive, unknown, updated, v1, with_gradients


def optimizers():
    numbers = {
        "lr": 0.5,
        "alpha": 0.5,
        "l1": 0.25,
        "l2": 0.5,
        "l2_shrinkage": 0.125,
        "rho": 0.75,
        "momentum": 0.5,
    }
    numbers |= {
        "epsilon": 0.125,
        "beta1": 0.75,
        "beta2": 0.875,
        "beta1_power": 0.5,
        "beta2_power": 0.25,
    }
    numbers |= {"beta": 0.75, "logbase": 1.5, "sign_decay": 0.5, "lr_power": -0.5, "global_step": 3}
    numbers |= {"indices": [2, 0], "grad": floats(2, 2), "delta": floats(2, 2)}
    flags = {"use_nesterov": True, "update_slots": False, "multiply_linear_by_lr": True}
    for name in sorted(dir(op)):
        if not name.removeprefix("Resource").removeprefix("Sparse").startswith("Apply"):
            continue
        definition = v1.get_default_graph().op_def_for_type(name)
        shape = (3, 2) if "Sparse" in name else (2, 2)
        inputs = [argument.name for argument in definition.input_arg]
        state = {
            key: floats(*shape, low=1 + k) for k, key in enumerate(inputs) if key not in numbers
        }
        state["var"] = floats(*shape, low=-2.25)
        if "mg" in state:
            state["mg"] = state["mg"] / 8
        given = {key: numbers[key] for key in inputs if key in numbers}
        changes = [{each.name: flags[each.name]} for each in definition.attr if each.name in flags]
        changes += [{"lr_power": -0.25, "l1": 0.0} if "lr_power" in given else {"l1": 0.0}] * (
            "l1" in given
        )
        for change in [{}, *changes]:
            yield updated(getattr(op, name), name.startswith("Resource"), state, **(given | change))


def convolutions():
    x = floats(2, 5, 4, 2)
    for strides, padding, dilations in (
        (1, "VALID", 1),
        (2, "SAME", 1),
        ([1, 3], "VALID", 1),
        (2, [[0, 0], [2, 0], [1, 1], [0, 0]], 1),
    ):

        def convolve(x, w, options=(strides, padding, "NHWC", dilations)):
            return tf.nn.conv2d(x, w, *options)

        yield with_gradients(convolve, x, floats(3, 2, 2, 3))
    yield with_gradients(
        lambda x, w: tf.nn.conv2d(x, w, 1, "SAME"), x[:1].astype("d"), floats(2, 2, 2, 1, dtype="d")
    )
    yield tf.nn.conv2d(x, floats(3, 2, 2, 3), 1, "SAME", dilations=[2, 1])
    yield tf.nn.conv2d(floats(1, 3, 3, 4), floats(2, 2, 2, 4), 1, "VALID")
    yield tf.nn.conv2d(unknown(x), floats(2, 2, 3, 3), 1, "VALID")
    yield with_gradients(
        lambda x, w: tf.nn.conv3d(x, w, [1, 2, 1, 1, 1], "SAME"),
        floats(1, 3, 2, 2, 2),
        floats(2, 2, 1, 2, 2),
    )
    yield with_gradients(
        lambda x, w: tf.nn.depthwise_conv2d(x, w, [1, 2, 2, 1], "SAME"), x, floats(3, 2, 2, 2)
    )


def pooling():
    for pool in (tf.nn.max_pool2d, tf.nn.avg_pool2d):
        for options in ((2, 2, "VALID"), (3, 1, "SAME"), ([2, 3], [3, 2], "SAME"), (9, 4, "SAME")):
            yield with_gradients(
                lambda x, pool=pool, options=options: pool(x, *options), floats(1, 5, 4, 2)
            )
    for pool in (tf.nn.max_pool3d, tf.nn.avg_pool3d):
        distinct = np.arange(18, dtype="f").reshape(1, 3, 2, 3, 1) * 7 % 19
        yield with_gradients(lambda x, pool=pool: pool(x, 2, 2, "SAME"), distinct)
    window = {"ksize": [1, 2, 2, 1], "strides": [1, 1, 1, 1], "padding": "VALID"}
    yield with_gradients(lambda x: op.MaxPoolV2(input=x, **window), floats(1, 3, 3, 1))


def normalization():
    for layout in ("NHWC", "NCHW"):
        x = floats(2, 3, 2, 3)
        yield with_gradients(lambda x, b, layout=layout: tf.nn.bias_add(x, b, layout), x, floats(3))
        for is_training, weight in ((True, 1.0), (True, 0.25), (False, 1.0)):

            def normalise(x, scale, offset, options=(layout, is_training, None, weight)):
                return v1.nn.fused_batch_norm(
                    x, scale, offset, floats(3), positive(3), 0.01, *options
                )

            yield with_gradients(normalise, x, positive(3), floats(3, low=-1))
    yield with_gradients(lambda x: tf.nn.lrn(x, 1, 1.5, 0.5, 0.75), floats(1, 1, 2, 4))
    logits = floats(3, 4) * [[1], [50], [1]]
    yield (
        op.Softmax(logits=logits.astype("f")),
        op.LogSoftmax(logits=logits),
        op.Softmax(logits=floats(2, 1, 3)),
    )
    yield op.SoftmaxCrossEntropyWithLogits(features=logits.astype("f"), labels=positive(3, 4) / 4)
    yield op.SparseSoftmaxCrossEntropyWithLogits(features=logits.astype("f"), labels=[3, 0, 0])
    yield op.SparseSoftmaxCrossEntropyWithLogits(features=floats(1, 4), labels=[4])


def resizing():
    for resize in (v1.image.resize_bilinear, v1.image.resize_nearest_neighbor):
        for mode in ({}, {"align_corners": True}, {"half_pixel_centers": True}):
            yield with_gradients(partial(resize, size=[5, 2], **mode), floats(1, 3, 4, 1))
    yield v1.image.resize_bilinear(ints(1, 2, 2, 1, low=0, dtype="B"), [3, 3])


def quantization():
    x = floats(3, 3) * np.float32(0.77)
    for given, signed, mode in (
        (True, True, "HALF_TO_EVEN"),
        (False, True, "HALF_UP"),
        (True, False, "HALF_UP"),
    ):
        options = {"range_given": given, "signed_input": signed, "round_mode": mode}
        yield op.QuantizeAndDequantizeV2(
            input=x, input_min=-1, input_max=0.75, num_bits=4, **options
        )
    quantize = tf.quantization
    yield with_gradients(
        partial(quantize.fake_quant_with_min_max_args, min=-1, max=0.7, num_bits=3), x
    )
    yield with_gradients(
        partial(quantize.fake_quant_with_min_max_vars, narrow_range=True), x, -0.3, 1.0
    )
    yield with_gradients(
        quantize.fake_quant_with_min_max_vars_per_channel, x, [-1.0, 0, -0.2], [0.3, 1, 0.9]
    )


def sequences():
    operands = [floats(3, 2, 3), floats(2, 2), floats(2, 2, low=-1), floats(5, 8) / 2]
    operands += [floats(2), floats(2, low=-1), floats(2, low=-3), floats(8)]
    names = ["x", "cs_prev", "h_prev", "w", "wci", "wcf", "wco", "b"]
    for lstm, length, options in (
        (op.BlockLSTM, 3, {}),
        (op.BlockLSTM, 2, {"use_peephole": True, "cell_clip": 0.5, "forget_bias": 0.25}),
        (op.BlockLSTMV2, 3, {"use_peephole": True}),
    ):

        def unroll(*tensors, lstm=lstm, length=length, options=options):
            given = dict(zip(names, tensors, strict=True))
            results = lstm(seq_len_max=length, **given, **options)
            return results.h + results.cs * 2, results.h

        yield with_gradients(unroll, *operands)

    given = dict(zip(names, operands, strict=True), seq_len_max=3, use_peephole=True)
    results = op.BlockLSTMV2(**given)._asdict()
    yield op.BlockLSTMGradV2(**given, **results, cs_grad=floats(3, 2, 2), h_grad=positive(3, 2, 2))

    places = [[0, 0], [0, 1], [0, 2], [1, 0], [1, 1]]
    for labels, lengths, options in (
        ([0, 1, 1, 2, 0], [5, 3], {}),
        ([0, 1, 1, 2, 0], [5, 3], {"ctc_merge_repeated": False}),
        ([0, 1, 1, 2, 3], [5, 3], {"preprocess_collapse_repeated": True}),
        ([0, 1, 1, 2, 0], [3, 2], {}),  # The repeat needs a blank, so there is no path.
        ([0, 1, 1, 2, 0], [2, 3], {"ignore_longer_outputs_than_inputs": True}),
        ([0, 1, 1, 2, 0], [2, 3], {}),
        ([0, 3, 1, 2, 0], [5, 3], {}),
        ([0, 1, 1, 2, 0], [6, 3], {}),
    ):
        yield op.CTCLoss(
            inputs=floats(5, 2, 4),
            labels_indices=places,
            labels_values=labels,
            sequence_length=lengths,
            **options,
        )


FAMILIES = [optimizers, convolutions, pooling, normalization, resizing, quantization, sequences]
