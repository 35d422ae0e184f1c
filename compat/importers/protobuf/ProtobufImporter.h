#include "importers/ImportedModule.h"
#include "importers/protobuf/CustomOps.h"
