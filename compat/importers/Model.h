#include "importers/Program.h"
