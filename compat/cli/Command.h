#include "driver/check/Check.h"
