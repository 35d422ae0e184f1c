#pragma once

#include "analyzer/state/Liveness.h"
