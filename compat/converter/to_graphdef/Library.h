#include "converter/Losses.h"
