"""Cases of the ops that are plain C++. record.py says what a case is."""

import numpy as np
import tensorflow as tf

v1 = tf.compat.v1
op = tf.raw_ops
GRID = np.arange(6, dtype=np.float32).reshape(3, 2)
WORDS = [["a b", "", "héé"], [" c,,d ", "Ee", "a b"]]


def after(earlier, make):
    with tf.control_dependencies(tf.nest.flatten(earlier)):
        return make()


def i64(values):
    return tf.constant(values, tf.int64)


def restore(prefix, key, spec="", dtype=tf.float32):
    return op.RestoreV2(prefix=prefix, tensor_names=[key], shape_and_slices=[spec], dtypes=[dtype])


def checkpoints():
    first = op.SaveV2(
        prefix="./p0",
        tensor_names=["g", "s"],
        shape_and_slices=["3 2 0,1:-", ""],
        tensors=[GRID[:1], tf.constant(WORDS)],
    )
    second = op.SaveV2(
        prefix="./p1", tensor_names=["g"], shape_and_slices=["3 2 1,2:-"], tensors=[GRID[1:]]
    )
    merged = after(
        [first, second],
        lambda: op.MergeV2Checkpoints(
            checkpoint_prefixes=["./p0", "./p1"], destination_prefix="./all"
        ),
    )
    with tf.control_dependencies([merged]):
        yield (
            restore("./all", "g"),
            restore("./all", "g", "3 2 0,2:1,1"),
            restore("./all", "s", "", tf.string),
        )
        yield restore("./all", "gone")
        yield restore("./all", "g", dtype=tf.int32)
        yield restore("./all", "g", "4 2 0,2:-")
    shard = op.ShardedFilename(basename="./old", shard=0, num_shards=1)
    pattern = op.ShardedFilespec(basename="./old", num_shards=1)
    with tf.control_dependencies(
        [op.SaveSlices(filename=shard, tensor_names=["g"], shapes_and_slices=[""], data=[GRID])]
    ):
        yield (
            shard,
            pattern,
            op.RestoreSlice(
                file_pattern=pattern, tensor_name="g", shape_and_slice="3 2 2,1:-", dt=tf.float32
            ),
        )
    with tf.control_dependencies([op.Save(filename="./one", tensor_names=["g"], data=[GRID])]):
        yield op.Restore(file_pattern="./one", tensor_name="g", dt=tf.float32)


def array(size, **options):
    return tf.TensorArray(tf.float32, size, **options)


def container_cases():
    x = tf.constant(GRID)
    yield array(0, dynamic_size=True).write(2, x).stack()
    yield (
        array(3).unstack(x).gather([2, 0]),
        array(4).scatter([3, 0, 1], x).read(3),
        array(4).size(),
    )
    yield array(2, infer_shape=False).split(x, [2, 1]).concat()
    yield array(0, element_shape=[2]).stack(), array(2, element_shape=[2]).read(1)
    yield array(2).read(0)
    yield array(2).write(2, x).stack()
    yield array(2).write(0, x).write(0, x + 1).read(0)
    rows = array(3, clear_after_read=False).unstack(x)
    yield tf.gradients(rows.read(0) * rows.read(0) + rows.read(2), x)
    yield tf.gradients(tf.scan(lambda a, b: a * b + b, x), x)
    yield tf.gradients(array(2, infer_shape=False).split(x, [1, 2]).concat() * x, x)


def tensor_arrays():
    v1.disable_control_flow_v2()
    yield from container_cases()
    once = array(3).unstack(GRID)
    yield after(once.read(0), lambda: once.read(0))
    for size in (2, 1):
        stack = op.StackV2(max_size=size, elem_type=tf.int32)
        pushed = op.StackPushV2(handle=stack, elem=op.StackPushV2(handle=stack, elem=1) + 1)
        with tf.control_dependencies([pushed]):
            top = op.StackPopV2(handle=stack, elem_type=tf.int32)
        with tf.control_dependencies([top]):
            yield top, op.StackPopV2(handle=stack, elem_type=tf.int32)
    stack = op.Stack(elem_type=tf.int32)
    yield after(
        op.StackPush(handle=stack, elem=5), lambda: op.StackPop(handle=stack, elem_type=tf.int32)
    )
    yield op.StackPop(handle=op.Stack(elem_type=tf.int32), elem_type=tf.int32)


def tensor_lists():
    v1.enable_control_flow_v2()
    yield from container_cases()
    floats = {"element_dtype": tf.float32}

    def stacked(handle):
        return op.TensorListStack(input_handle=handle, element_shape=-1, **floats)

    rows = op.TensorListFromTensor(tensor=GRID, element_shape=[-1])
    rest, last = op.TensorListPopBack(input_handle=rows, element_shape=-1, **floats)
    yield stacked(op.TensorListResize(input_handle=rest, size=40)), last, stacked(rows)
    yield op.TensorListElementShape(input_handle=rows, shape_type=tf.int64)
    yield stacked(op.TensorListConcatLists(input_a=rows, input_b=rest, **floats))
    yield stacked(
        op.TensorListScatterV2(tensor=GRID, indices=[4, 0, 1], element_shape=-1, num_elements=-1)
    )
    batch = op.TensorListPushBackBatch(input_handles=tf.reshape(rest, [1]), tensor=GRID[:1])
    yield stacked(tf.reshape(batch, []))
    for capacity in (1, 0):
        empty = op.EmptyTensorList(element_shape=-1, max_num_elements=capacity, **floats)
        yield stacked(op.TensorListPushBack(input_handle=empty, tensor=GRID))
    yield stacked(empty)
    some = op.OptionalFromValue(components=[GRID])
    yield op.OptionalHasValue(optional=some), op.OptionalHasValue(optional=op.OptionalNone())
    for optional in (some, op.OptionalNone(), op.AddN(inputs=[some, some]), op.ZerosLike(x=some)):
        yield op.OptionalGetValue(
            optional=optional, output_types=[tf.float32], output_shapes=[None]
        )


def queues():
    fifo = tf.queue.FIFOQueue(5, [tf.float32, tf.string], [[2], []])
    filled = fifo.enqueue_many([GRID, WORDS[0]])
    yield after(filled, fifo.dequeue)
    yield fifo.size(), fifo.is_closed(), fifo.dequeue_many(0)
    yield after(fifo.close(), lambda: fifo.dequeue_up_to(3))
    yield fifo.dequeue()
    yield after(fifo.enqueue([GRID[0], "late"]), fifo.size)
    padding = tf.queue.PaddingFIFOQueue(5, [tf.float32], [[None, None]])
    second = after(padding.enqueue(GRID), lambda: padding.enqueue(GRID.T))
    yield after(second, lambda: padding.dequeue_many(2))
    priority = tf.queue.PriorityQueue(5, [tf.string], [[]])
    yield after(priority.enqueue_many([[3, -1, 2], WORDS[1]]), lambda: priority.dequeue_many(3))
    shuffled = tf.queue.RandomShuffleQueue(9, 2, [tf.int32], [[]])
    closed = after(shuffled.enqueue_many([[1, 2, 3]]), shuffled.close)
    yield tf.math.top_k(after(closed, lambda: shuffled.dequeue_many(3)), 3).values
    seeded = tf.queue.RandomShuffleQueue(20, 0, [tf.int32], [[]], seed=5)
    yield after(seeded.enqueue_many([list(range(12))]), lambda: seeded.dequeue_many(5))
    yield seeded.dequeue()
    yield after(seeded.enqueue(12), lambda: seeded.dequeue_up_to(7))
    old = op.FIFOQueue(component_types=[tf.int32])
    # The dequeue comes first, and has to wait.
    yield (
        op.QueueDequeue(handle=old, component_types=[tf.int32]),
        after(op.QueueEnqueue(handle=old, components=[4]), lambda: tf.constant(0)),
    )


def accumulators():
    for prefix, reduction in (("", "MEAN"), ("Resource", "SUM")):
        make, apply, take, count, set_step = (
            getattr(op, prefix + name)
            for name in (
                "ConditionalAccumulator",
                "AccumulatorApplyGradient",
                "AccumulatorTakeGradient",
                "AccumulatorNumAccumulated",
                "AccumulatorSetGlobalStep",
            )
        )
        handle = make(dtype=tf.float32, shape=[None], reduction_type=reduction)

        def counted(change, handle=handle, count=count):
            with tf.control_dependencies([change]):
                return count(handle=handle)

        for gradient in ([1.0, 2], [4.0, 8], [1.0, 2, 3]):
            yield counted(apply(handle=handle, local_step=0, gradient=gradient))
        yield take(handle=handle, num_required=1, dtype=tf.float32)
        yield counted(apply(handle=handle, local_step=0, gradient=[1.0]))  # It is stale now.
        yield counted(set_step(handle=handle, new_global_step=0))
        yield counted(apply(handle=handle, local_step=0, gradient=[1.0]))
        yield take(handle=handle, num_required=0, dtype=tf.float32)

    sparse = tf.compat.v1.SparseConditionalAccumulator(tf.float32, shape=[4, 2])
    for rows in ([0, 2, 3], [2, 1, 2], [0, 1, 4]):
        yield after(
            sparse.apply_grad(rows, [[1.0, 2], [3, 5], [8, rows[0]]]), sparse.num_accumulated
        )
    yield sparse.take_grad(2)


def tables():
    def find(table, keys, default):
        return op.LookupTableFindV2(table_handle=table, keys=keys, default_value=default)

    def static(keys, values):
        table = op.HashTableV2(key_dtype=tf.string, value_dtype=tf.int64)
        return after(
            op.InitializeTableV2(table_handle=table, keys=keys, values=i64(values)),
            lambda: tf.identity(table),
        )

    table = static(["a b", "Ee", "Ee"], [1, 2, 2])
    yield find(table, WORDS, i64(-1)), op.LookupTableSizeV2(table_handle=table)
    yield find(static(["a", "a"], [1, 2]), "a", i64(0))
    yield find(op.HashTableV2(key_dtype=tf.string, value_dtype=tf.int64), "a", i64(0))
    for table in (
        tf.lookup.experimental.MutableHashTable(tf.int64, tf.float32, [9.0, 8.0]),
        tf.lookup.experimental.DenseHashTable(tf.int64, tf.float32, [9.0, 8.0], -1, -2),
    ):
        with tf.control_dependencies([table.insert(i64([5, 6, 5]), GRID)]):
            yield table.lookup(i64([5, 7, 6])), table.size()
        with tf.control_dependencies([table.remove(i64([6, 7]))]):
            yield table.lookup(i64([6, 5]))
    yield table.lookup(i64([-1]))
    old = op.MutableHashTable(key_dtype=tf.string, value_dtype=tf.int64)
    with tf.control_dependencies(
        [op.LookupTableImport(table_handle=old, keys=["k"], values=i64([3]))]
    ):
        yield (
            op.LookupTableExport(table_handle=old, Tkeys=tf.string, Tvalues=tf.int64),
            op.LookupTableFind(
                table_handle=old, keys=["x", "k", "y"], default_value=i64([7, 8, 9])
            ),
        )


def assets():
    def table(key_type, value_type, **options):
        handle = op.HashTableV2(key_dtype=key_type, value_dtype=value_type)
        filled = op.InitializeTableFromTextFileV2(
            table_handle=handle, filename="vocab.txt", **options
        )
        return after(filled, lambda: tf.identity(handle))

    def find(handle, keys, default):
        return op.LookupTableFindV2(table_handle=handle, keys=keys, default_value=default)

    yield find(table(tf.string, tf.int64, key_index=0, value_index=-1, offset=5), WORDS, i64(-1))
    yield find(table(tf.string, tf.int64, key_index=0, value_index=1, offset=5), WORDS, i64(-1))
    yield find(
        table(tf.int64, tf.string, key_index=-1, value_index=-2, vocab_size=2), i64([0, 2]), "?"
    )
    yield find(table(tf.string, tf.float32, key_index=0, value_index=2), ["last", "a b"], 0.0)
    yield find(table(tf.string, tf.int64, key_index=0, value_index=-1, vocab_size=4), "", i64(0))
    yield find(table(tf.string, tf.int64, key_index=0, value_index=3), "", i64(0))
    yield op.ReadFile(filename="vocab.txt")
    yield op.FixedUnigramCandidateSampler(
        true_classes=[[0, 1]],
        num_true=2,
        num_sampled=1,
        unique=False,
        range_max=2,
        vocab_file="counts.csv",
    )[1]


def strings():
    s = tf.strings
    yield s.join([WORDS, "-", WORDS], "/"), s.strip(WORDS), s.lower(WORDS), s.upper(WORDS)
    yield [
        op.ReduceJoin(inputs=WORDS, reduction_indices=axes, separator="|", keep_dims=keep)
        for axes, keep in ((0, False), ([0, 1], True), ([-1, 0], False))
    ]
    yield [
        op.StringSplit(input=WORDS[row], delimiter=at, skip_empty=skip)
        for row, at, skip in ((1, ", ", True), (1, ", ", False), (0, "", True), (0, " ", False))
    ]
    yield [
        op.StringSplitV2(input=WORDS[0] + WORDS[1] + ["x  y z "], sep=at, maxsplit=most)
        for at, most in (("", -1), ("", 1), (",", -1), (" ", 1))
    ]
    yield s.length(WORDS), s.length(WORDS, "UTF8_CHAR")
    yield (
        s.substr(["hello", "héé"], [[1], [-2]], [[2], [9]]),
        s.substr("héé", -2, 1, "UTF8_CHAR"),
        s.substr("abc", 1, -1),
    )
    yield s.substr("abc", 4, 1)
    yield s.regex_full_match(WORDS, r"a\s.|h.."), s.regex_full_match(WORDS, tf.constant("a"))
    yield (
        s.regex_replace(WORDS, "([a-e])", r"<\1>"),
        s.regex_replace(WORDS, tf.constant(" "), "_", False),
    )
    yield s.regex_full_match("a", tf.constant("("))
    yield (
        tf.io.encode_base64([b"\xff\xfe", b"a"]),
        tf.io.encode_base64("a", True),
        tf.io.decode_base64(["__4", "YQ=="]),
    )
    yield tf.io.decode_base64("a/b+")


def string_conversions():
    s = tf.strings
    yield (
        s.as_string(GRID),
        s.as_string([1e-7, -2.5], shortest=True),
        s.as_string(12.5, 2, True),
        s.as_string([-3, 40], width=4, fill="0"),
        s.as_string([True, False]),
        s.as_string(1 + 2j, 1),
        s.as_string(np.uint64(2**63)),
    )
    yield s.as_string(1, precision=2)
    yield (
        s.to_number([" 1.5", "-inf", "1e3 ", "0x10"]),
        s.to_number(["+7", "-2147483648"], tf.int32),
    )
    yield s.to_number("2147483648", tf.int32)
    yield s.to_number("1.5x")
    texts = ["x" * size for size in (0, 3, 8, 13, 20, 40, 100)] + ["é"]
    yield (
        s.to_hash_bucket(texts, 10**9),
        s.to_hash_bucket_fast(texts, 10**9),
        s.to_hash_bucket_strong(texts, 10**9, [1, 2]),
    )
    yield (
        s.format("{} and {} {}", [tf.constant(GRID / 3), tf.range(9), tf.constant("x")]),
        s.format(
            "{}{}", [tf.reshape(tf.range(27), [3, 3, 3]), tf.constant(["a", "b"])], summarize=1
        ),
    )


def example(**features):
    record = tf.train.Example()
    for key, values in features.items():
        kind = {"f": "float_list", "i": "int64_list", "s": "bytes_list"}[key[0]]
        getattr(record.features.feature[key], kind).value.extend(values)
    return record.SerializeToString(deterministic=True)


def examples():
    records = [example(f=[1, 2], i=[3, 4, 5, 6], s=[b"x"]), b"", example(i=[7, 8], s=[b"y", b"z"])]
    io = tf.io
    wanted = {
        "f": io.FixedLenFeature([2], tf.float32, [8, 9]),
        "i": io.FixedLenSequenceFeature([2], tf.int64, True, -1),
        "s": io.VarLenFeature(tf.string),
    }
    yield io.parse_example(records, wanted), io.parse_single_example(records[0], wanted)
    yield io.parse_example(records, {"s": io.RaggedFeature(tf.string)})
    both = {
        "sparse_types": [tf.string],
        "dense_defaults": [[8.0, 9.0]],
        "dense_shapes": [[2]],
        "sparse_keys": ["s"],
        "dense_keys": ["f"],
    }
    yield (
        op.ParseExample(serialized=records, names=[], **both),
        op.ParseSingleExample(serialized=records[2], num_sparse=1, **both),
    )
    yield io.parse_example(records, {"f": io.FixedLenFeature([2], tf.float32)})
    yield io.parse_example(records[:1], {"f": io.FixedLenFeature([3], tf.float32)})
    yield io.parse_example(records, {"f": io.VarLenFeature(tf.int64)})
    yield io.parse_example([b"not an example"], wanted)


def summaries():
    scalars = op.ScalarSummary(tags=["a", "b"], values=[0.0, 2.5])
    yield op.MergeSummary(inputs=[scalars, op.HistogramSummary(tag="h", values=GRID - 2)])
    yield (
        op.TensorSummaryV2(tag="t", tensor=GRID, serialized_summary_metadata=""),
        op.TensorSummary(tensor=WORDS),
    )
    yield op.MergeSummary(inputs=[scalars, scalars])
    yield op.HistogramSummary(tag="h", values=[np.nan])
    for condition in (True, False):
        yield after(
            op.Assert(condition=condition, data=[GRID]), lambda: op.Print(input=1, data=[2])
        )


def searches():
    yield (
        op.UniqueWithCounts(x=[2.0, 0.0, np.nan, -0.0, 2.0, np.nan]),
        op.Unique(x=WORDS[0] + WORDS[1], out_idx=tf.int64),
        op.UniqueV2(x=[[1, 2, 1], [3, 4, 3]], axis=[-1]),
    )
    yield op.ListDiff(x=[1, 2, 3, 2], y=[3, 9]), tf.where(GRID), tf.where([False])
    yield tf.math.invert_permutation([2, 0, 1])
    yield tf.math.invert_permutation([1, 1])
    yield (
        tf.dynamic_partition(GRID, [2, 0, 2], 3),
        tf.dynamic_partition(WORDS, [[0, 1, 0], [1, 1, 0]], 2),
    )
    yield tf.dynamic_partition(GRID, [0, 3, 0], 3)
    yield (
        tf.math.top_k([[1.0, 3.0, 3.0], [0.0, -1.0, 5.0]], 2),
        tf.math.top_k(i64([2**60, 2**60 + 1]), 1),
    )
    yield tf.math.in_top_k([1, 0, 5, 0], [[1, 1], [1, 2], [1, 2], [np.inf, 0]], 1)
    yield [tf.searchsorted([[1, 2, 2, 4]], [[2, 0, 9]], side) for side in ("left", "right")]
    yield op.Bucketize(input=GRID, boundaries=[1, 3.5]), op.Bucketize(input=[1, 2], boundaries=[2])


def sparse():
    places = i64([[2, 1], [0, 0], [2, 0]])
    ordered, values = op.SparseReorder(
        input_indices=places, input_values=WORDS[1], input_shape=[4, 2]
    )
    yield (
        op.SparseToDense(
            sparse_indices=ordered, output_shape=[4, 2], sparse_values=values, default_value="?"
        ),
        op.SparseToDense(sparse_indices=[1, 3], output_shape=[4], sparse_values=7, default_value=1),
    )
    yield op.SparseToDense(
        sparse_indices=places, output_shape=[4, 2], sparse_values=1, default_value=0
    )
    yield op.SparseReshape(input_indices=places, input_shape=[4, 2], new_shape=[2, -1, 2])
    yield op.SparseConcat(
        indices=[ordered, ordered],
        values=[values, WORDS[0]],
        shapes=[[4, 2], [4, 3]],
        concat_dim=-1,
    )
    yield op.SparseSlice(indices=ordered, values=values, shape=[4, 2], start=[1, 1], size=[9, 1])
    filled = op.SparseFillEmptyRows(
        indices=places, values=[1.0, 2.0, 3.0], dense_shape=[4, 2], default_value=9.0
    )
    yield filled, op.SparseFillEmptyRowsGrad(reverse_index_map=filled[3], grad_values=filled[1])
    yield [
        op.DenseToDenseSetOperation(
            set1=[[256, -1, 2], [4, 4, 4]], set2=[[2, 3], [4, 4]], set_operation=how
        )
        for how in ("a-b", "b-a", "intersection", "union")
    ]


def ragged():
    nested = tf.ragged.constant([[[1, 2], []], [], [[3], [4, 5, 6]]])
    yield nested.to_tensor(-1), nested.to_tensor(shape=[4, 1, None]), nested.to_sparse()
    by_ids = tf.RaggedTensor.from_value_rowids(GRID, [0, 0, 2], 4, validate=False)
    yield (
        by_ids.to_tensor([7.0, 8.0]),
        tf.RaggedTensor.from_row_splits(GRID, [0, 1, 3], validate=False).to_sparse(),
    )
    yield op.RaggedTensorToSparse(rt_nested_splits=[[0, 2, 1]], rt_dense_values=[1])


def records():
    yield [tf.io.decode_raw(["abcd", "efgh"], tf.int32, little) for little in (True, False)]
    yield tf.io.decode_raw(["abcd", "efghijkl"], tf.int32)
    yield tf.io.decode_csv(
        ['1,"a,""b""",2.5', "NA,,", ' 3,"",-1'], [[7], ["?"], [0.5]], na_value="NA"
    )
    yield tf.io.decode_csv('"a;b;c', [[""], [""]], ";", False, select_cols=[0, 2])
    for line in ("1,2", '"1"2', "x", '1"'):
        yield tf.io.decode_csv(line, [[0]])


def samplers():
    """Only what does not depend on the draws."""
    classes = {"true_classes": i64([[0, 3], [2, 2]]), "num_true": 2}
    draws = {"num_sampled": 3, "unique": False, "range_max": 4, **classes}
    yield (
        op.UniformCandidateSampler(**draws)[1:],
        op.LogUniformCandidateSampler(**draws)[1],
        op.FixedUnigramCandidateSampler(
            unigrams=[1, 4, 9], distortion=0.5, num_reserved_ids=1, **draws
        )[1],
    )
    every = op.LogUniformCandidateSampler(num_sampled=4, unique=True, range_max=4, **classes)[0]
    yield (
        tf.math.top_k(every, 4).values,
        op.AllCandidateSampler(num_sampled=4, unique=True, **classes),
    )
    yield op.ComputeAccidentalHits(sampled_candidates=[2, 1, 0], **classes)


FAMILIES = [
    checkpoints,
    tensor_arrays,
    tensor_lists,
    queues,
    accumulators,
    tables,
    assets,
    strings,
    string_conversions,
    examples,
    summaries,
    searches,
    sparse,
    ragged,
    records,
    samplers,
]
