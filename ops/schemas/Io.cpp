// Checkpoints, readers, summaries and printing.
#include "ops/schemas/SchemaTable.h"

namespace tftidy::ops {

void defineIo(SchemaTable &table) {
  table.define({SummaryWriter}, {.makes = StateKind::Other, .traits = Trait::ExplicitDefaults});
  table.define({{FixedLengthRecordReader, FixedLengthRecordReaderV2},
                FixedLengthRecordReaderV2,
                {IdentityReader, IdentityReaderV2},
                IdentityReaderV2,
                LMDBReader,
                {TFRecordReader, TFRecordReaderV2},
                TFRecordReaderV2,
                {TextLineReader, TextLineReaderV2},
                TextLineReaderV2,
                {WholeFileReader, WholeFileReaderV2},
                WholeFileReaderV2},
               {.makes = StateKind::Reader});
  table.define({FlushSummaryWriter, ImportEvent, WriteAudioSummary, WriteGraphSummary,
                WriteHistogramSummary, WriteImageSummary, WriteRawProtoSummary, WriteScalarSummary,
                WriteSummary},
               {.effects = onEveryHandle(Effect::Accumulate)});
  table.define({CreateSummaryDbWriter, CreateSummaryFileWriter},
               {.effects = onEveryHandle(Effect::Assign)});
  table.define({{ReaderReset, ReaderResetV2},
                ReaderResetV2,
                {ReaderRestoreState, ReaderRestoreStateV2},
                ReaderRestoreStateV2},
               {.takes = StateKind::Reader, .effects = onEveryHandle(Effect::Assign)});
  table.define({{ReaderNumRecordsProduced, ReaderNumRecordsProducedV2},
                ReaderNumRecordsProducedV2,
                {ReaderNumWorkUnitsCompleted, ReaderNumWorkUnitsCompletedV2},
                ReaderNumWorkUnitsCompletedV2,
                {ReaderSerializeState, ReaderSerializeStateV2},
                ReaderSerializeStateV2},
               {.takes = StateKind::Reader, .effects = onEveryHandle(Effect::Read)});
  table.define({{ReaderRead, ReaderReadV2},
                {ReaderReadUpTo, ReaderReadUpToV2},
                ReaderReadUpToV2,
                ReaderReadV2},
               {.takes = StateKind::Reader, .effects = onEveryHandle(Effect::Take)});
  table.define({CloseSummaryWriter}, {.effects = {Effect::Destroy, Effect::None}});
  table.define({DeleteSessionTensor, PrintV2, WriteFile}, {.traits = Trait::DoesIo});
  table.define({Print}, {.traits = Trait::DoesIo, .shortcut = Shortcut::Always});
  table.define({Restore, RestoreSlice, RestoreV2}, {.traits = Trait::Restores});
  table.define({MergeSummary}, {.traits = Trait::SameOperandAndResultType});
  table.define({Save, SaveSlices, SaveV2}, {.traits = Trait::Saves});
  table.define({ParseExample, ParseExampleV2}, {.traits = Trait::SegmentSizes});
}

} // namespace tftidy::ops
