#pragma once

#include "rules/TypeMismatchReport.h"
