// Which functions a further configuration changes. Code that reaches none of them has been evaluated already.
#pragma once

#include "project/project.h"

// A set of the definitions that differ from the first configuration's. NULL for the first itself.
GHashTable *novel_functions(const Project *project);
