// Datasets, iterators and optionals.
#include "ops/shapes/Common.h"

namespace tftidy::ops {

static void inferElement(InferenceContext &c) { setListedShapes(c, "output_shapes"); }

static void inferNext(InferenceContext &c) {
  c.input(0, 0);
  inferElement(c);
}

static void inferOptional(InferenceContext &c) {
  c.setOutput(0, Dims::scalar());
  for (int k = 0; k < c.inputCount(); ++k)
    c.addContent(0, c.input(k), nullptr);
}

void defineDatasetShapes(SchemaTable &table) {
  table.infer({AssertNextDataset,
               AssertPrevDataset,
               AutoShardDataset,
               ChooseFastestBranchDataset,
               ChooseFastestDataset,
               ConcatenateDataset,
               DataServiceDataset,
               DataServiceDatasetV2,
               DataServiceDatasetV3,
               DataServiceDatasetV4,
               DatasetFromGraph,
               DirectedInterleaveDataset,
               FilterByLastComponentDataset,
               FilterDataset,
               FinalizeDataset,
               FlatMapDataset,
               GeneratorDataset,
               GroupByReducerDataset,
               GroupByWindowDataset,
               IgnoreErrorsDataset,
               IndexFlatMapDataset,
               InterleaveDataset,
               LMDBDataset,
               LegacyParallelInterleaveDatasetV2,
               ListDataset,
               LoadDataset,
               MapAndBatchDataset,
               MapDataset,
               MatchingFilesDataset,
               MaxIntraOpParallelismDataset,
               ModelDataset,
               NonSerializableDataset,
               OptimizeDataset,
               OptimizeDatasetV2,
               OptionsDataset,
               ParallelFilterDataset,
               ParallelInterleaveDataset,
               ParallelInterleaveDatasetV2,
               ParallelInterleaveDatasetV3,
               ParallelInterleaveDatasetV4,
               ParallelMapDataset,
               ParallelMapDatasetV2,
               ParseExampleDataset,
               ParseExampleDatasetV2,
               PrivateThreadPoolDataset,
               RebatchDataset,
               RebatchDatasetV2,
               RewriteDataset,
               SaveDatasetV2,
               ScanDataset,
               SetStatsAggregatorDataset,
               SnapshotDatasetV2,
               SnapshotNestedDatasetReader,
               SparseTensorSliceDataset,
               TakeWhileDataset,
               TensorDataset,
               TensorSliceDataset,
               ThreadPoolDataset,
               UnbatchDataset,
               UniqueDataset,
               UnwrapDatasetVariant,
               WeightedFlatMapDataset,
               WrapDatasetVariant,
               ZipDataset},
              "-> []");
  table.infer({AssertCardinalityDataset, BatchDataset, BytesProducedStatsDataset, CacheDataset,
               LatencyStatsDataset, PaddedBatchDataset, PrefetchDataset, RepeatDataset, SkipDataset,
               SnapshotDataset, TakeDataset},
              "* [] -> []");
  table.infer({RandomDataset, SleepDataset, SnapshotDatasetReader}, "[] [] -> []");
  table.infer(
      {ListSnapshotChunksDataset, RandomDatasetV2, RangeDataset, SnapshotChunkDataset, SqlDataset},
      "[]+ -> []");
  table.infer({PaddedBatchDatasetV2}, "* [] * * [] -> []");
  table.infer({DenseToSparseBatchDataset}, "* [] [?] -> []");
  table.infer({BatchDatasetV2, CacheDatasetV2, FixedLengthRecordDataset, GlobalShuffleDataset,
               ParallelBatchDataset, SamplingDataset, ShardDataset, ShuffleAndRepeatDataset,
               ShuffleAndRepeatDatasetV2, ShuffleDataset, ShuffleDatasetV2, ShuffleDatasetV3,
               SlidingWindowDataset, TFRecordDataset, TextLineDataset, WindowDataset},
              "* []+ -> []");
  table.infer({FixedLengthRecordDatasetV2}, "* [] [] [] [] -> []");
  table.infer({TFRecordDatasetV2}, "* [] [] -> []");
  table.infer({CSVDataset, CSVDatasetV2}, "* [] [] [] [] [] [] [?] -> []");
  table.infer({AnonymousIterator, AnonymousIteratorV2, AnonymousIteratorV3, DatasetCardinality,
               DeleteIterator, Iterator, IteratorFromStringHandle, IteratorFromStringHandleV2,
               IteratorGetNextAsOptional, IteratorToStringHandle, IteratorV2, MakeIterator,
               OneShotIterator, OptionalHasValue, OptionalNone},
              "-> []+");
  table.infer(
      {IteratorGetNext, IteratorGetNextSync, MultiDeviceIteratorGetNextFromShard, OptionalGetValue},
      inferNext);
  table.infer({DatasetToSingleElement, ReduceDataset}, inferElement);
  table.infer({OptionalFromValue}, inferOptional);
}

} // namespace tftidy::ops
