#include "formats/Pieces.h"
