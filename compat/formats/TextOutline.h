#pragma once

#include "formats/protobuf/TextOutline.h"
