#pragma once

#include "verify/InputMutations.h"
