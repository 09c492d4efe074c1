// The names under which OpenCL's C++ bindings have been published.
#pragma once

#include "base/path.h"

#include <glib.h>

static inline bool has_bindings_name(const char *path)
{
    return g_strv_contains((const char *[]){"cl.hpp", "cl2.hpp", "opencl.hpp", NULL}, path_name(path));
}
