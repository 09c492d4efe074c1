// Keeps a library's calls of its own OpenCL functions out of the layer.
#pragma once

#include <link.h>

typedef struct link_map Module;

void rebind_own_calls(const Module *module);
