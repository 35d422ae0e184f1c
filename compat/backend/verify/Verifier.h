#pragma once

#include "verify/Verifier.h"
