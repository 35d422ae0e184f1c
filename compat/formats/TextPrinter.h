#pragma once

#include "formats/protobuf/TextPrinter.h"
