#pragma once

#include "formats/detect/ModelSearch.h"
