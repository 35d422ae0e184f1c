#pragma once

#include "analyzer/DisplayNames.h"
