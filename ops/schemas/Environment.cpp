// What ops need of the process that runs them: Python, files and the network.
#include "ops/schemas/SchemaTable.h"

namespace tftidy::ops {

void defineEnvironment(SchemaTable &table) {
  table.mark({EagerPyFunc, PyFunc, PyFuncStateless}, Trait::CallsPython);
  table.mark({CSVDataset,
              CSVDatasetV2,
              ExperimentalCSVDataset,
              ExperimentalLMDBDataset,
              ExperimentalMatchingFilesDataset,
              FixedLengthRecordDataset,
              FixedLengthRecordDatasetV2,
              GenerateVocabRemapping,
              ImmutableConst,
              InitializeTableFromTextFile,
              InitializeTableFromTextFileV2,
              LMDBDataset,
              ListSnapshotChunksDataset,
              LoadAndRemapMatrix,
              LoadDataset,
              MatchingFiles,
              MatchingFilesDataset,
              ReadFile,
              RecordInput,
              Restore,
              RestoreSlice,
              RestoreV2,
              Skipgram,
              SnapshotChunkDataset,
              SnapshotDatasetReader,
              TFRecordDataset,
              TFRecordDatasetV2,
              TextLineDataset},
             Trait::ReadsFiles);
  table.mark({FixedLengthRecordReader, FixedLengthRecordReaderV2, LMDBReader, TFRecordReader,
              TFRecordReaderV2, TextLineReader, TextLineReaderV2, WholeFileReader,
              WholeFileReaderV2},
             Trait::ReadsFiles);
  table.mark({CacheDataset, CacheDatasetV2, CreateSummaryDbWriter, CreateSummaryFileWriter,
              DatasetToTFRecord, DumpTensor, ExperimentalDatasetToTFRecord, MergeV2Checkpoints,
              Save, SaveDataset, SaveDatasetV2, SaveSlices, SaveV2, SnapshotDataset,
              SnapshotDatasetV2, WriteFile},
             Trait::WritesFiles);
  table.mark({ExperimentalSqlDataset, SqlDataset}, Trait::ReadsFiles | Trait::WritesFiles);
  table.mark({DataServiceDataset, DataServiceDatasetV2, DataServiceDatasetV3, DataServiceDatasetV4,
              DistributedSave, RegisterDataset, RegisterDatasetV2, RpcClient, RpcServer},
             Trait::UsesNetwork);
}

} // namespace tftidy::ops
