// Parses files again with other switches, until the OpenCL calls that an #if left out have been read.
#pragma once

#include "project/hosts.h"

// Fills `project->configurations`, and marks what they read in the census. `hosts` is an array of Host.
void configurations_find(Project *project, const GArray *hosts);
