#pragma once

#include "analyzer/structure/TypeMismatches.h"
