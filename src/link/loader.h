// A program may load OpenCL as it runs, and keep each function in a pointer of any name.
#pragma once

#include "project/project.h"

// Marks the calls through such pointers as those of OpenCL, in the units themselves.
void resolve_loaded_functions(const Project *project);
