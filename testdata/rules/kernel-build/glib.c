// Options that are put together in a GString.
#include "kernels.h"

#include <glib.h>

static void add_folder(gpointer folder, gpointer options)
{
    g_string_append_printf(options, " -I%s", (const char *)folder);
}

static void add_macro(gpointer macro, gpointer options)
{
    g_string_append_printf(options, " -D%s", (const char *)macro);
}

static const char *tiled = "kernel void tiled(void) { local float tile[TILE]; }";

cl_int build_for(cl_program program, const char *device, GList *folders)
{
    GString *options = g_string_new(getenv("OPTIONS"));
    g_string_append_printf(options, " -D=%s", device);
    g_list_foreach(folders, (GFunc) add_folder, options);
    return clBuildProgram(program, 0, NULL, g_string_free(options, 0), NULL, NULL); // error: kernel-build
}

cl_program build_with(cl_context context, GList *macros)
{
    cl_program program = clCreateProgramWithSource(context, 1, &tiled, NULL, NULL);
    GString *options = g_string_new("-w");
    g_list_foreach(macros, add_macro, options);
    check(clBuildProgram(program, 0, NULL, g_string_free(options, 0), NULL, NULL));
    return program;
}
