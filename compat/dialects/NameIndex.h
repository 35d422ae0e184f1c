#pragma once

#include "support/NameIndex.h"
