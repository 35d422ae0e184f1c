#pragma once

#include "support/OutputFile.h"
