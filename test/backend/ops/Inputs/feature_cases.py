"""Cases of feature columns, text and staged state. record.py says what a case is."""

import numpy as np
import tensorflow as tf
from host_cases import after, i64
from values import WORDS, floats, named, op, positive, unknown, v1, with_gradients

ROWS = [[1, 3, 1], [], [0, 7]]
TEXTS = ["hé".encode(), b"", "\U0001f600x\n".encode(), b"a\xe2\x82b\xff"]


def sparse(dense):
    dense = np.array(dense)
    places = np.argwhere(dense != dense.dtype.type())
    return tf.SparseTensor(places, dense[tuple(places.T)], dense.shape)


def bincounts():
    ragged = tf.ragged.constant(ROWS)
    for values in (ragged.values, tf.constant([[1, 1], [0, 9]]), ragged, ragged.to_sparse()):
        yield tf.math.bincount(values, maxlength=5, axis=-1)
        yield tf.math.bincount(values, binary_output=True, axis=-1)
        yield tf.sparse.bincount(values, axis=-1), tf.sparse.bincount(values, axis=-1, maxlength=4)
    yield tf.sparse.bincount([2, 2, 0], weights=floats(3), minlength=6)
    yield op.Bincount(arr=[1, 1, 4], size=3, weights=floats(3))
    yield op.DenseBincount(input=[-1], size=3, weights=floats(0))
    yield op.DenseBincount(input=[1], size=3, weights=floats(2))
    yield tf.histogram_fixed_width(floats(9), [-1.0, 1.5], 4)
    yield tf.histogram_fixed_width([np.nan], [-1.0, 1.5], 4)


def crosses():
    columns = [sparse([["a", "b"], ["", "c"]]), sparse([[4, 0], [5, 6]]), WORDS[:, :2]]
    columns[2] = tf.constant(columns[2])
    yield tf.sparse.cross(columns), tf.sparse.cross(columns, separator="+")
    yield (
        tf.sparse.cross_hashed(columns),
        tf.sparse.cross_hashed([*columns, i64([[3], [2]])], 10, 7),
    )
    parts = {
        key: [getattr(column, field) for column in columns[:2]]
        for key, field in (("indices", "indices"), ("values", "values"), ("shapes", "dense_shape"))
    }
    for strong in (False, True):
        yield op.SparseCrossHashed(
            dense_inputs=columns[2:], num_buckets=1000, strong_hash=strong, salt=[1, 2], **parts
        )
    columns.append(tf.ragged.constant([["x", "y"], ["z"]]))
    yield tf.ragged.cross(columns), tf.ragged.cross_hashed(columns, 100)
    yield tf.sparse.cross([columns[0], unknown([["one row"]])])
    words = tf.ragged.constant([["a", "b", "c"], [], ["d"]])
    yield tf.strings.ngrams(words, [1, 2]), tf.strings.ngrams(words, 3, pad_values=("<", ">"))
    yield tf.strings.ngrams(words, 4, "|", "_", 1, preserve_short_sequences=True)
    yield tf.strings.unsorted_segment_join(WORDS, [1, 1], 3, "-")
    yield tf.fingerprint(WORDS), tf.fingerprint(WORDS[0]), tf.fingerprint(floats(2, 3))
    yield tf.io.decode_raw(["abcde", "a"], tf.uint16, False, 4)
    yield op.StringSplit(input=["a b"], delimiter=unknown([" "]))
    yield op.Substr(input=unknown("abc"), pos=[[[0]]], len=[[[1]]])


def unicode():
    for errors in ("replace", "ignore", "strict"):
        yield tf.strings.unicode_decode_with_offsets(TEXTS, "UTF-8", errors)
        yield tf.strings.unicode_encode(
            [[72, 0xD800, 0x1F600, 0x110000, 0xD83D, 0xDE00]], "UTF-8", errors
        )
    yield op.UnicodeDecode(
        input=TEXTS, input_encoding="utf8", replacement_char=63, replace_control_characters=True
    )
    for encoding in ("UTF-16-BE", "UTF-32-BE"):
        wide = tf.strings.unicode_transcode(TEXTS, "UTF-8", encoding)
        yield tf.io.encode_base64(wide), tf.strings.unicode_decode_with_offsets(wide, encoding)
    for encoding in ("UTF-16", "UTF-16-LE", "Shift_JIS"):
        yield tf.strings.unicode_transcode("aあ".encode(encoding), encoding, "UTF-8")
    yield tf.strings.unicode_transcode("a", "no such", "UTF-8")
    yield tf.strings.unicode_script([65, 0x431, 0x3042, 32, -1])
    yield tf.strings.upper(["straße", "é"], "utf-8"), tf.strings.lower(["ΟΔΟΣ", "É"], "utf-8")
    yield tf.strings.lower("ÉA")


def sparse_math():
    a, b = sparse(np.float32([[1, 0, 2], [0, 3, 0]])), sparse(np.float32([[-1, 4, 0], [0, 1, 5]]))
    yield with_gradients(
        lambda x, y: tf.sparse.add(a.with_values(x), b.with_values(y), 0.5).values,
        np.float32([1, 2, 3]),
        np.float32([-1, 4, 1, 5]),
    )
    yield tf.sparse.add(a, b), tf.sparse.maximum(a, b), tf.sparse.minimum(a, b)
    yield tf.sparse.add(a, floats(2, 3)), a * floats(3), a / positive(2, 1), tf.sparse.softmax(b)
    parts = {"sp_indices": a.indices, "sp_values": a.values, "sp_shape": a.dense_shape}
    yield op.SparseDenseCwiseAdd(dense=floats(3), **parts)
    yield op.SparseDenseCwiseMul(dense=floats(2, 2, 3), **parts)
    yield tf.sparse.sparse_dense_matmul(a, floats(3, 2))
    yield tf.sparse.sparse_dense_matmul(a, floats(4, 2), adjoint_a=True, adjoint_b=True)
    yield tf.sparse.sparse_dense_matmul(a, unknown(floats(2, 2)))
    for reduce in (tf.sparse.reduce_sum, tf.sparse.reduce_max):
        yield reduce(b, 0), reduce(b), reduce(b, -1, keepdims=True, output_is_sparse=True)
    yield tf.sparse.split(b, 2, 1)
    yield with_gradients(
        lambda x: tf.sparse.slice(b.with_values(x), [0, 1], [2, 1]).values, floats(4)
    )

    for dtype in (tf.string, tf.variant):
        yield tf.io.deserialize_many_sparse(tf.io.serialize_many_sparse(b), tf.float32)
        pair = [tf.io.serialize_sparse(each, dtype) for each in (a, sparse(np.float32([[6]])))]
        yield op.DeserializeSparse(serialized_sparse=tf.stack(pair), dtype=tf.float32)
    yield tf.io.serialize_sparse(sparse(WORDS)), tf.io.serialize_tensor(floats(2))
    yield tf.io.parse_tensor(tf.io.serialize_tensor(WORDS), tf.string)
    yield tf.io.parse_tensor(tf.io.serialize_tensor(1), tf.float32)
    parts = {"sparse_indices": b.indices, "sparse_values": b.values, "sparse_shape": [4, 3]}
    parts["sparse_indices"] *= [2, 1]
    for add in named("AddSparseToTensorsMap AddManySparseToTensorsMap"):
        handles = tf.reshape(add(shared_name="m", **parts), [-1])[::-1]
        yield (
            handles,
            op.TakeManySparseFromTensorsMap(sparse_handles=handles, dtype="float", shared_name="m"),
        )
    yield op.TakeManySparseFromTensorsMap(sparse_handles=[0], dtype="float", shared_name="m")

    first, second = sparse([[3, 1, 1], [0, 0, 0], [2, 0, 0]]), sparse([[1, 9], [4, 0], [0, 0]])
    for combine in (tf.sets.union, tf.sets.intersection, tf.sets.difference):
        yield combine(first, second), combine(i64([[1], [4], [5]]), second)
    yield tf.sets.size(first)
    yield tf.sets.size(tf.SparseTensor([[1, 0], [0, 0]], [1, 2], [2, 1]))


def ragged_rows():
    rows = tf.ragged.constant(ROWS)
    nested = tf.ragged.constant([ROWS, [[5]]])
    yield tf.gather(rows, [2, 0]), tf.gather(nested, [[1], [0]]), tf.gather(nested, 0)
    yield tf.gather(rows, [3])
    yield tf.ragged.range([0, 5, 2], [3, 0, 9], [1, 1, 3]), tf.ragged.range(1.0, 2.0, 0.3)
    yield tf.ragged.range(0, 1, 0)
    yield tf.map_fn(lambda row: row * 2, rows), tf.map_fn(lambda row: row + 1, nested)
    yield with_gradients(
        lambda x: tf.map_fn(lambda r: r * r + r, rows.with_values(x)).values, floats(5)
    )
    filled = op.RaggedFillEmptyRows(
        value_rowids=[0, 2], values=[1.0, 2], nrows=4, default_value=9.0
    )
    yield filled, op.RaggedFillEmptyRowsGrad(reverse_index_map=filled[3], grad_values=floats(4))


def sequence_examples():
    def record(length, steps):
        example = tf.train.SequenceExample()
        example.context.feature["n"].int64_list.value.append(length)
        for step in steps:
            example.feature_lists.feature_list["x"].feature.add().float_list.value.extend(step)
        return example.SerializeToString()

    io = tf.io
    records = [record(2, [[1, 2], [3, 4]]), record(0, []), record(1, [[5, 6]])]
    context = {"n": io.FixedLenFeature([], tf.int64)}
    dense = io.FixedLenSequenceFeature([2], tf.float32, allow_missing=True)
    for feature in (dense, io.VarLenFeature(tf.float32), io.RaggedFeature(tf.float32)):
        yield io.parse_sequence_example(records, context, {"x": feature})
        yield io.parse_single_sequence_example(records[0], context, {"x": feature})
    yield io.parse_sequence_example(records, {}, {"x": io.FixedLenSequenceFeature([2], tf.float32)})
    yield io.parse_sequence_example(records[:1], {}, {"x": io.FixedLenSequenceFeature([], "float")})
    lists = {"feature_list_dense_keys": ["x"], "feature_list_dense_types": [tf.float32]}
    lists |= {"feature_list_dense_shapes": [[2]], "feature_list_dense_missing_assumed_empty": ["x"]}
    lists |= {"context_sparse_keys": ["n"], "context_sparse_types": [tf.int64]}
    lists |= {"context_dense_keys": [], "feature_list_sparse_keys": []}
    lists["context_dense_defaults"] = []
    yield op.ParseSingleSequenceExample(serialized=records[0], debug_name="", **lists)
    yield op.ParseSequenceExample(
        serialized=records, debug_name=[], Ncontext_sparse=1, Nfeature_list_dense=1, **lists
    )


def staging():
    area = {"dtypes": [tf.float32, tf.string], "shared_name": "area"}
    put = op.Stage(values=[floats(2), "a"], shared_name="area")
    put = after(put, lambda: op.Stage(values=[1.0, "b"], shared_name="area"))
    yield after(put, lambda: [op.StageSize(**area), op.StagePeek(index=1, **area)])
    yield op.Unstage(**area)
    yield after(op.StageClear(**area), lambda: op.StageSize(**area))
    yield after(op.Stage(values=[floats(9)], memory_limit=8), lambda: tf.constant(0))
    for kind in ("Map", "OrderedMap"):
        stage, size, partial, peek, take, take_any, clear = (
            getattr(op, kind + name)
            for name in [
                "Stage",
                "Size",
                "IncompleteSize",
                "Peek",
                "Unstage",
                "UnstageNoKey",
                "Clear",
            ]
        )
        area["shared_name"] = kind
        puts = [stage(key=4, indices=[1], values=["x"], **area)]
        puts.append(stage(key=2, indices=[0, 1], values=[2.0, "y"], **area))
        with tf.control_dependencies(puts):
            yield size(**area), partial(**area), peek(key=2, indices=[0, 1], **area)
        yield take_any(indices=[0, 1], **area)
        with tf.control_dependencies([stage(key=4, indices=[0], values=[4.0], **area)]):
            yield take(key=4, indices=[0], dtypes=[tf.float32], shared_name=kind)
        yield take(key=4, indices=[0], dtypes=[tf.float32], shared_name=kind)
        with tf.control_dependencies([clear(**area)]):
            yield size(**area)

    barrier = op.Barrier(component_types=[tf.float32, tf.int32], shapes=[[], [2]])

    def insert(keys, values, index):
        return op.BarrierInsertMany(handle=barrier, keys=keys, values=values, component_index=index)

    def take_many(count, **flags):
        types = [tf.float32, tf.int32]
        return op.BarrierTakeMany(
            handle=barrier, num_elements=count, component_types=types, **flags
        )

    puts = after(insert(["a", "b"], [1.0, 2], 0), lambda: insert(["b", "c"], [[1, 2], [3, 4]], 1))
    with tf.control_dependencies([puts]):
        yield op.BarrierReadySize(handle=barrier), op.BarrierIncompleteSize(handle=barrier)
    yield after(insert(["a"], [3.0], 0), lambda: tf.constant(0))
    yield after(insert(["c"], [3.0], 0), lambda: take_many(1))
    yield after(op.BarrierClose(handle=barrier), lambda: take_many(5, allow_small_batch=True))
    yield take_many(2)

    first, second = (
        op.FIFOQueueV2(component_types=[tf.int32], capacity=size, shared_name="q")
        for size in (1, 2)
    )
    yield op.QueueSizeV2(handle=first)
    yield op.QueueSizeV2(handle=second)


def maps():
    def lookup(key, of):
        return op.TensorMapLookup(input_handle=of, key=key, value_dtype=tf.float32)

    def filled(value):
        return op.TensorMapInsert(input_handle=op.EmptyTensorMap(), key="k", value=value)

    one = filled(floats(2))
    none = op.TensorMapErase(input_handle=one, key="k", value_dtype=tf.float32)
    for each in (one, none):
        yield op.TensorMapSize(input_handle=each), op.TensorMapHasKey(input_handle=each, key="k")
        yield lookup("k", each), op.TensorMapStackKeys(input_handle=each, key_dtype=tf.string)
    yield lookup("k", tf.add_n([one, filled(positive(2))]))

    for keys, empty, deleted in (
        (i64([11, 3, 19, 4, 27]), -1, -2),
        (tf.constant(list("abcde")), "", "-"),
        (i64([[1, 2], [2, 1], [0, 5], [7, 7], [3, 0]]), [0, 0], [0, 1]),
    ):
        table = tf.lookup.experimental.DenseHashTable(
            keys.dtype, tf.float32, 0.0, empty, deleted, 4
        )
        with tf.control_dependencies([table.insert(keys[:3], floats(3))]):
            yield table.export()
        with tf.control_dependencies([table.remove(keys[1:2])]):
            yield table.export(), table.lookup(keys)
        with tf.control_dependencies([table.insert(keys[3:], floats(2))]):
            yield table.export(), table.size()

    def grown(x):
        return (
            tf.TensorArray(tf.float32, 3, True, infer_shape=False)
            .split(x, [1, 1, 1])
            .write(3, [4.0])
        )

    v1.disable_control_flow_v2()
    yield with_gradients(lambda x: grown(x).concat(), floats(3))
    v1.enable_control_flow_v2()
    partly = op.TensorListReserve(element_shape=[-1, 2], num_elements=2, element_dtype=tf.float32)
    partly = op.TensorListSetItem(input_handle=partly, index=1, item=floats(3, 2))
    yield op.TensorListConcatV2(
        input_handle=partly, element_shape=-1, leading_dims=i64([]), element_dtype=tf.float32
    )

    partly = op.TensorListReserve(element_shape=-1, num_elements=2, element_dtype=tf.float32)
    partly = op.TensorListSetItem(input_handle=partly, index=1, item=floats(3, 2))
    yield op.TensorListConcatV2(
        input_handle=partly, element_shape=[-1, 2], leading_dims=i64([]), element_dtype=tf.float32
    )

    def temporary(name):
        variable = op.TemporaryVariable(shape=[], dtype=tf.float32, var_name=name)
        return op.Assign(ref=variable, value=1.0)

    yield op.DestroyTemporaryVariable(ref=temporary("a"), var_name="a")
    yield op.DestroyTemporaryVariable(ref=temporary("b"), var_name="other")
    yield temporary("twice") + temporary("twice")

    loop = tf.function(lambda _, total: total + 1.0)
    body = loop.get_concrete_function(tf.TensorSpec([], tf.int32), tf.TensorSpec([]))
    body.add_to_graph(v1.get_default_graph())
    for start, step in ((0, 2), (0, -1), (unknown([0]), 1)):
        yield op.For(start=start, limit=5, delta=step, input=[0.0], body=body)
    yield op.DeviceIndex(device_names=["GPU", "CPU"])


FAMILIES = [bincounts, crosses, unicode, sparse_math, ragged_rows, sequence_examples, staging, maps]
