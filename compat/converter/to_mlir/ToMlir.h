#include "converter/ConversionWarnings.h"
