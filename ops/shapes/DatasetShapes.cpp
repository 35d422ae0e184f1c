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
  table.infer({AssertCardinalityDataset,
               AssertNextDataset,
               AssertPrevDataset,
               AutoShardDataset,
               BatchDataset,
               BatchDatasetV2,
               BytesProducedStatsDataset,
               CSVDataset,
               CSVDatasetV2,
               CacheDataset,
               CacheDatasetV2,
               ChooseFastestBranchDataset,
               ChooseFastestDataset,
               ConcatenateDataset,
               DataServiceDataset,
               DataServiceDatasetV2,
               DataServiceDatasetV3,
               DataServiceDatasetV4,
               DatasetFromGraph,
               DenseToSparseBatchDataset,
               DirectedInterleaveDataset,
               FilterByLastComponentDataset,
               FilterDataset,
               FinalizeDataset,
               FixedLengthRecordDataset,
               FixedLengthRecordDatasetV2,
               FlatMapDataset,
               GeneratorDataset,
               GlobalShuffleDataset,
               GroupByReducerDataset,
               GroupByWindowDataset,
               IgnoreErrorsDataset,
               IndexFlatMapDataset,
               InterleaveDataset,
               LMDBDataset,
               LatencyStatsDataset,
               LegacyParallelInterleaveDatasetV2,
               ListDataset,
               ListSnapshotChunksDataset,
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
               PaddedBatchDataset,
               PaddedBatchDatasetV2,
               ParallelBatchDataset,
               ParallelFilterDataset,
               ParallelInterleaveDataset,
               ParallelInterleaveDatasetV2,
               ParallelInterleaveDatasetV3,
               ParallelInterleaveDatasetV4,
               ParallelMapDataset,
               ParallelMapDatasetV2,
               ParseExampleDataset,
               ParseExampleDatasetV2,
               PrefetchDataset,
               PrivateThreadPoolDataset,
               RandomDataset,
               RandomDatasetV2,
               RangeDataset,
               RebatchDataset,
               RebatchDatasetV2,
               RepeatDataset,
               RewriteDataset,
               SamplingDataset,
               SaveDatasetV2,
               ScanDataset,
               SetStatsAggregatorDataset,
               ShardDataset,
               ShuffleAndRepeatDataset,
               ShuffleAndRepeatDatasetV2,
               ShuffleDataset,
               ShuffleDatasetV2,
               ShuffleDatasetV3,
               SkipDataset,
               SleepDataset,
               SlidingWindowDataset,
               SnapshotChunkDataset,
               SnapshotDataset,
               SnapshotDatasetReader,
               SnapshotDatasetV2,
               SnapshotNestedDatasetReader,
               SparseTensorSliceDataset,
               SqlDataset,
               TFRecordDataset,
               TFRecordDatasetV2,
               TakeDataset,
               TakeWhileDataset,
               TensorDataset,
               TensorSliceDataset,
               TextLineDataset,
               ThreadPoolDataset,
               UnbatchDataset,
               UniqueDataset,
               UnwrapDatasetVariant,
               WeightedFlatMapDataset,
               WindowDataset,
               WrapDatasetVariant,
               ZipDataset},
              "-> []");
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
