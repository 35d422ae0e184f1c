// Lookup tables.
//
// MutableDenseHashTable has no resource form here: its successor needs a key that is never used,
// which only the model's owner knows.
#include "ops/schemas/SchemaTable.h"

namespace tftidy::ops {

void defineTables(SchemaTable &table) {
  table.define({{HashTable, HashTableV2}, HashTableV2}, {.makes = StateKind::Table});
  table.define({AnonymousHashTable}, {.makes = StateKind::Table, .traits = Trait::Anonymous});
  table.define({MutableDenseHashTable,
                MutableDenseHashTableV2,
                {MutableHashTable, MutableHashTableV2},
                {MutableHashTableOfTensors, MutableHashTableOfTensorsV2},
                MutableHashTableOfTensorsV2,
                MutableHashTableV2},
               {.makes = StateKind::Table, .traits = Trait::MutableTable});
  table.define({AnonymousMutableDenseHashTable, AnonymousMutableHashTable,
                AnonymousMutableHashTableOfTensors},
               {.makes = StateKind::Table, .traits = Trait::MutableTable | Trait::Anonymous});
  table.define({{InitializeTable, InitializeTableV2},
                {InitializeTableFromTextFile, InitializeTableFromTextFileV2},
                InitializeTableFromTextFileV2,
                InitializeTableV2,
                {LookupTableImport, LookupTableImportV2},
                LookupTableImportV2},
               {.takes = StateKind::Table, .effects = onEveryHandle(Effect::Assign)});
  table.define({{LookupTableExport, LookupTableExportV2},
                LookupTableExportV2,
                {LookupTableFind, LookupTableFindV2},
                LookupTableFindV2,
                {LookupTableSize, LookupTableSizeV2},
                LookupTableSizeV2},
               {.takes = StateKind::Table, .effects = onEveryHandle(Effect::Read)});
  table.define({{LookupTableInsert, LookupTableInsertV2}, LookupTableInsertV2, LookupTableRemoveV2},
               {.takes = StateKind::Table, .effects = onEveryHandle(Effect::Update)});
}

} // namespace tftidy::ops
