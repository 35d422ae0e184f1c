#pragma once

#include "formats/checkpoint/SortedTable.h"
