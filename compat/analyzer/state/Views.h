#pragma once

#include "analyzer/state/BufferProvenance.h"
