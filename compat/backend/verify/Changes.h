#pragma once

#include "verify/Changes.h"
