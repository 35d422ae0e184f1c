#include "importers/Program.h"
#include "importers/protobuf/OpLibrary.h"
