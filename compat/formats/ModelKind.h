#include "formats/detect/DetectKind.h"
