#pragma once

#include "exporters/rewrite/EditedModel.h"
#include "formats/Pieces.h"
#include "importers/ImportContent.h"
