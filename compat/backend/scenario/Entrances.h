#pragma once

#include "backend/scenario/NameResolver.h"
