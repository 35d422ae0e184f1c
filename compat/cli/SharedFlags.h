#include "driver/Check.h"
