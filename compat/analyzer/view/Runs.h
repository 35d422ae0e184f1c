#pragma once

#include "analyzer/view/SlabAllocator.h"
