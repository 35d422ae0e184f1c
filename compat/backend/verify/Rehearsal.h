#pragma once

#include "verify/InputSearch.h"
