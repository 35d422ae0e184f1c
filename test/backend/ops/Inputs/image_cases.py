"""Cases of images, detection and fused layers. record.py says what a case is."""

import base64
import struct

import numpy as np
import tensorflow as tf
from values import floats, ints, named, op, positive, unknown, with_gradients

# Two frames of 2 by 2 pixels. The second covers one of them.
GIF = base64.b64decode(
    "R0lGODlhAgACAIEAAAAAAP8AAAD/AAAA/ywAAAAAAgACAAACA0Q0BQAsAQABAAEAAQAAAgJMAQA7"
)


def resampling():
    images = floats(1, 3, 4, 1)
    for flags in ({}, {"align_corners": True}, {"half_pixel_centers": True}):
        yield with_gradients(
            lambda x, f=flags: op.ResizeBicubic(images=x, size=[4, 3], **f), images
        )
    yield op.ResizeArea(images=images, size=[2, 3]), op.ResizeArea(images=images, size=[4, 5])
    for kernel in [
        "lanczos1",
        "lanczos3",
        "lanczos5",
        "gaussian",
        "box",
        "triangle",
        "keyscubic",
        "mitchellcubic",
    ]:
        arguments = {"size": [2, 5], "scale": [0.7, 1.5], "translation": [0.25, -0.5]}
        yield with_gradients(
            lambda x, k=kernel, a=arguments: op.ScaleAndTranslate(images=x, kernel_type=k, **a),
            images,
        )
    boxes = np.float32([[0.1, 0.2, 0.8, 0.9], [0.9, -0.2, 0.3, 0.7]])
    for method, size in (("bilinear", [2, 3]), ("bilinear", [1, 1]), ("nearest", [3, 2])):
        yield with_gradients(
            lambda x, b, m=method, s=size: tf.image.crop_and_resize(x, b, [1, 0], s, m, 5),
            floats(2, 3, 4, 2) / 8,
            boxes,
        )
    yield tf.image.crop_and_resize(images, boxes, [0, 1], [2, 2])
    for make in named("ExtractGlimpse ExtractGlimpseV2"):
        for centred, normalized in ((False, False), (True, False), (False, True), (True, True)):
            flags = {"centered": centred, "normalized": normalized, "uniform_noise": False}
            yield make(input=images, size=[2, 3], offsets=[[0.6, -0.4]], noise="zero", **flags)
    warp = {"images": images, "transforms": [[2.3, 1.1, -5.2, -1.6, 1.9, 0.7, 0.02, 0]]}
    for method in ("NEAREST", "BILINEAR"):
        warp |= {"interpolation": method, "output_shape": [3, 6]}
        yield op.ImageProjectiveTransformV2(**warp)
        for mode in ("CONSTANT", "NEAREST", "REFLECT", "WRAP"):
            yield op.ImageProjectiveTransformV3(fill_value=3.0, fill_mode=mode, **warp)


def colors():
    images = positive(2, 3, 3) / 5
    yield (
        op.RGBToHSV(images=images),
        op.HSVToRGB(images=images),
        op.RGBToHSV(images=np.zeros(3, "f")),
    )
    yield op.AdjustHue(images=images, delta=0.3), op.AdjustHue(images=images, delta=-0.8)
    yield op.AdjustSaturation(images=images, scale=1.7), tf.image.adjust_contrast(images, 0.4)
    yield op.RGBToHSV(images=unknown(floats(4)))


def suppression():
    corners = positive(8, 2) / 16
    boxes = np.concatenate([corners, corners + 0.8], 1)
    scores = np.float32([0.3, 0.9, 0.5, 0.8, 0.1, 0.7, 0.6, 0.2])
    given = {"boxes": boxes, "scores": scores, "max_output_size": 6, "iou_threshold": 0.7}
    yield op.NonMaxSuppression(**given), op.NonMaxSuppressionV2(**given)
    given["score_threshold"] = 0.15
    yield (
        op.NonMaxSuppressionV3(**given),
        op.NonMaxSuppressionV4(pad_to_max_output_size=True, **given),
    )
    yield [op.NonMaxSuppressionV5(soft_nms_sigma=sigma, **given) for sigma in (0.0, 0.5)]
    yield tf.image.non_max_suppression_overlaps(positive(8, 8) / 4, scores, 5, 0.8)
    by_class = np.stack([scores, scores[::-1] + 0.01], 1)[None]
    for pads in (False, True):
        yield tf.image.combined_non_max_suppression(
            boxes[None, :, None], by_class, 2, 5, 0.7, pad_per_class=pads
        )
    yield op.NonMaxSuppressionV3(**given | {"iou_threshold": 2.0})


def image_files():
    pixels = (positive(5, 6, 4) * 60).astype("B")
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        jpeg = session.run(tf.io.encode_jpeg(pixels[..., :3]))
        pngs = session.run([tf.io.encode_png(pixels[:2, :2, :k]) for k in (1, 3, 4)])
    yield [tf.io.decode_jpeg(jpeg, channels) for channels in (0, 1)]
    yield tf.io.decode_jpeg(jpeg, ratio=2, dct_method="INTEGER_ACCURATE")
    yield tf.io.extract_jpeg_shape(jpeg), tf.io.decode_and_crop_jpeg(jpeg, [0, 0, 5, 6])
    for png in pngs:
        yield [tf.io.decode_png(png, channels) for channels in (0, 1, 3, 4)]
    yield tf.io.decode_png(pngs[1], dtype=tf.uint16), tf.io.decode_jpeg(pngs[1])
    yield (
        tf.io.decode_image(pngs[0], dtype=tf.float32),
        op.DecodeImage(contents=jpeg, dtype=tf.uint16),
    )
    yield tf.io.decode_gif(GIF), op.DecodeImage(contents=GIF, expand_animations=False)
    bmp = struct.pack("<2sI4xIIiiHH24x", b"BM", 70, 54, 40, 2, 2, 1, 24) + bytes(range(16))
    yield tf.io.decode_bmp(bmp), tf.io.decode_bmp(bmp, 4)
    yield tf.io.decode_png(tf.io.encode_png(pixels[:2, :3, :3]))
    yield tf.io.decode_jpeg(tf.io.encode_jpeg(pixels[:3, :3, :3], chroma_downsampling=False))
    yield tf.io.decode_jpeg(op.EncodeJpegVariableQuality(images=pixels[:3, :3, :1], quality=40))
    for damaged in (jpeg[:200], jpeg[:-30], pngs[1][:50], GIF[:35], bmp[:60], b"text"):
        yield op.DecodeImage(contents=damaged)
    yield tf.io.decode_png(GIF)


def windows():
    # No two are equal, as TensorFlow's kernels break ties in several ways.
    images = np.random.default_rng(0).permutation(80).reshape(2, 4, 5, 2).astype("f") / 8
    pool = {"ksize": [1, 2, 2, 1], "strides": [1, 2, 2, 1], "padding": "SAME"}
    for whole in (False, True):
        yield with_gradients(
            lambda x, w=whole: op.MaxPoolWithArgmax(input=x, include_batch_in_index=w, **pool),
            images,
        )
    pooled = op.MaxPool(input=images, **pool)
    yield op.MaxPoolGradGrad(orig_input=images, orig_output=pooled, grad=-images, **pool)
    yield op.MaxPoolGradGradV2(orig_input=images, orig_output=pooled, grad=-images, **pool)
    cube = {"ksize": [1, 2, 2, 2, 1], "strides": [1, 2, 2, 2, 1], "padding": "VALID"}
    pooled = op.MaxPool3D(input=images[None], **cube)
    yield op.MaxPool3DGradGrad(
        orig_input=images[None], orig_output=pooled, grad=-images[None], **cube
    )
    deep = {"ksize": [1, 1, 1, 2], "strides": [1, 1, 1, 2], "padding": "SAME"}
    yield op.MaxPool(input=images, **deep), op.MaxPoolWithArgmax(input=images[:1, :1, :1], **deep)
    yield op.MaxPool(
        input=unknown(images), ksize=[1, 2, 1, 2], strides=[1, 1, 1, 2], padding="SAME"
    )
    yield tf.nn.max_pool2d(images, 2, 1, [[0, 0], [0, 2], [0, 0], [0, 0]])
    for make in named("FractionalMaxPool FractionalAvgPool"):
        for flag in (False, True):
            flags = {"pseudo_random": flag, "overlapping": flag, "deterministic": True, "seed": 3}
            yield with_gradients(
                lambda x, m=make, f=flags: m(value=x, pooling_ratio=[1, 1.3, 1.5, 1], **f),
                images[:1],
            )
    yield tf.image.extract_patches(images[:1], [1, 2, 2, 1], [1, 2, 3, 1], [1, 1, 2, 1], "SAME")
    yield tf.extract_volume_patches(images[None], [1, 2, 1, 2, 1], [1, 1, 3, 3, 1], "VALID")
    slide = {"strides": [1, 1, 2, 1], "rates": [1, 2, 1, 1], "padding": "SAME"}
    weights = floats(2, 2, 2) / 7
    yield with_gradients(
        lambda x, w: op.Dilation2D(input=x, filter=w, **slide), images[:1], weights
    )
    conv = {"filter": floats(2, 2, 2, 1), "strides": [1, 2, 2, 1], "padding": "VALID"}
    yield op.Conv(input=images[None], batch_dims=2, **conv)
    yield op.Conv2D(input=unknown(images), **conv | {"strides": [2, 1, 1, 1]})
    tf.import_graph_def(tf.compat.v1.GraphDef(versions={"producer": 8}))  # It has the next op.
    statistics = {"m": floats(2), "v": positive(2), "gamma": floats(2), "variance_epsilon": 0.1}
    yield op.BatchNormWithGlobalNormalizationGrad(
        t=floats(1, 2, 2, 2),
        backprop=positive(1, 2, 2, 2),
        scale_after_normalization=True,
        **statistics,
    )


def repeats():
    """Convolutions that are large enough to look for examples that repeat."""
    images = tf.tile(floats(2, 2, 2, 2), [16, 16, 16, 32])
    kernel = tf.tile(floats(3, 3, 2, 2), [1, 1, 32, 32])
    result = tf.nn.conv2d(images, kernel, 1, "SAME")
    slopes = tf.gradients(result, [images, kernel], tf.sign(result))
    yield [each[-3:, :2, :2, :2] for each in (result, *slopes)]


def fused(name, inputs, steps, **attributes):
    """An op that only Grappler makes, so Python has no function for it."""
    values = tf.compat.v1.AttrValue
    lists = {key: values(list={"i": value}) for key, value in attributes.items()}
    lists |= {"T": values(type=1), "num_args": values(i=len(inputs) - 2)}
    lists["fused_ops"] = values(list={"s": [step.encode() for step in steps]})
    if "strides" in attributes:
        lists |= {
            "padding": values(s=b"SAME"),
            "TArgs": values(list={"type": [1] * len(inputs[2:])}),
        }
        lists["num_host_args"] = values(i=0)
    tensors = [tf.constant(each) for each in inputs]
    graph = tf.compat.v1.get_default_graph()
    return graph.create_op(name, tensors, [tf.float32], attrs=lists, name="fused").outputs


def cells():
    x, h = floats(2, 3), floats(2, 2) / 2
    gru = {"x": x, "h_prev": h, "w_ru": floats(5, 4), "w_c": floats(5, 2)}
    gru |= {"b_ru": floats(4), "b_c": floats(2)}
    r, u, c, _ = forward = op.GRUBlockCell(**gru)
    yield forward, op.GRUBlockCellGrad(r=r, u=u, c=c, d_h=positive(2, 2), **gru)
    yield op.GRUBlockCell(**gru | {"w_c": unknown(floats(4, 2))})
    lstm = {"x": x, "cs_prev": floats(2, 2), "h_prev": h, "w": floats(5, 8) / 2, "b": floats(8)}
    lstm |= {"wci": floats(2), "wcf": positive(2), "wco": -positive(2)}
    for peeps in (False, True):
        forward = op.LSTMBlockCell(use_peephole=peeps, cell_clip=1.0, **lstm)
        gates = dict(zip(["i", "cs", "f", "o", "ci", "co"], forward, strict=False))
        yield (
            forward,
            op.LSTMBlockCellGrad(cs_grad=h, h_grad=-h, use_peephole=peeps, **lstm, **gates),
        )

    for activation in ([], ["Relu"], ["Relu6"], ["Elu"], ["LeakyRelu"]):
        yield fused("_FusedMatMul", [x * 3, floats(3, 4), floats(4)], ["BiasAdd", *activation])
    conv = [floats(1, 3, 3, 2), floats(2, 2, 2, 2), floats(2)]
    yield fused("_FusedConv2D", conv, ["BiasAdd", "Relu"], strides=[1, 2, 1, 1])
    conv += [positive(2), -positive(2), positive(2)]
    yield fused("_FusedConv2D", conv, ["FusedBatchNorm", "Elu"], strides=[1, 1, 1, 1])

    logits = np.random.default_rng(1).normal(size=(5, 2, 4)).astype("f")
    for merges in (False, True):
        given = {"inputs": logits, "sequence_length": [5, 3], "merge_repeated": merges}
        yield (
            op.CTCGreedyDecoder(**given),
            op.CTCBeamSearchDecoder(beam_width=3, top_paths=2, **given),
        )
    yield op.CTCGreedyDecoder(inputs=logits, sequence_length=[6, 1])
    sides = [tf.sparse.from_dense(ints(3, 4, low=low) // 4) for low in (-2, -5)]
    yield tf.edit_distance(*sides), tf.edit_distance(*sides, normalize=False)

    low, high = np.float32([-1, -0.5]), np.float32([1, 2])
    yield op.QuantizeAndDequantizeV2(input=floats(4, 2), input_min=low, input_max=high, axis=1)
    for k, axis in ((slice(2), 1), (0, -1)):
        given = {"input": floats(4, 2), "input_min": low[k], "input_max": high[k], "axis": axis}
        yield op.QuantizeAndDequantizeV4Grad(gradients=positive(4, 2), **given)


FAMILIES = [resampling, colors, suppression, image_files, windows, repeats, cells]
