#pragma once

#include "formats/checkpoint/Checkpoint.h"
