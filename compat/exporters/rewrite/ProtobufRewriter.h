#include "formats/protobuf/Rope.h"
