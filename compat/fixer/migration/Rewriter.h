#pragma once

#include "fixer/migration/MigrationRewriter.h"
