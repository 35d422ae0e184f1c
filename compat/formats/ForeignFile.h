#pragma once

#include "formats/detect/ForeignFile.h"
