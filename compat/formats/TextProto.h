#pragma once

#include "formats/protobuf/TextProto.h"
