#include "importers/ImportedModule.h"
