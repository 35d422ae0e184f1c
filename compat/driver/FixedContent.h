#pragma once

#include "exporters/rewrite/EditedModel.h"
#include "formats/protobuf/Rope.h"
#include "importers/ImportContent.h"
