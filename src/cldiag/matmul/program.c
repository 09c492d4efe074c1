// Builds or loads the program of a recipe, and finds its kernel.
#include "cldiag/matmul/program.h"

#include "cldiag/matmul/signature.h"

#include <fcntl.h>
#include <string.h>

static char *source_options(const Session *session, const Recipe *recipe)
{
    GString *options = g_string_new(recipe->build_options);
    if (session->device->version >= 120)
        g_string_append(options, " -cl-kernel-arg-info");
    if (recipe->path && strstr(recipe->source, "include")) {
        g_autofree char *folder = g_path_get_dirname(recipe->path);
        // Drivers disagree on quotes in options, so the folder goes by a name that needs none.
        g_string_append_printf(options, " -I /proc/self/fd/%d", open(folder, O_PATH | O_DIRECTORY));
    }
    return g_string_free(options, false);
}

cl_program program_build_with(const Session *session, const Recipe *recipe, const char *more, char **log)
{
    // The compiler's messages then name the user's file, and not a temporary one.
    g_autofree char *name = g_strescape(recipe->path ? recipe->path : recipe->builtin, NULL);
    g_autofree char *source = g_strdup_printf("#line 1 \"%s\"\n%s\n%s", name, recipe->source, more);
    g_autofree char *options = source_options(session, recipe);
    return session_build(session, source, options, log);
}

static cl_program build_source(const Session *session, const Recipe *recipe)
{
    g_autofree char *log = NULL;
    cl_program program = program_build_with(session, recipe, "", &log);
    if (!program)
        child_fail(session->child, "the kernel does not build:\n%s", log);
    return program;
}

static cl_program load_binary(const Session *session, const Recipe *recipe)
{
    g_autofree char *log = NULL;
    cl_program program =
        session_load(session, recipe->binary.text, recipe->binary.length, recipe->build_options, &log);
    if (!program && !recipe->source)
        child_fail(session->child, "the device does not take the binary %s: %s", recipe->binary_path, log);
    return program;
}

static cl_kernel find_kernel(const Session *session, cl_program program, const char *wanted)
{
    cl_uint count = 0;
    clCreateKernelsInProgram(program, 0, NULL, &count);
    if (!count)
        child_fail(session->child, "the program has no kernel");
    cl_kernel *kernels = g_newa(cl_kernel, count);
    session_check(session, clCreateKernelsInProgram(program, count, kernels, NULL),
                  "clCreateKernelsInProgram");

    g_autoptr(GString) names = g_string_new(NULL);
    for (cl_uint i = 0; i < count; i++) {
        char name[NAME_TEXT] = "";
        clGetKernelInfo(kernels[i], CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
        if (wanted ? g_str_equal(name, wanted) : count == 1)
            return kernels[i];
        g_string_append_printf(names, "%s%s", i ? ", " : "", name);
    }
    if (wanted)
        child_fail(session->child, "the program has no kernel '%s'; it has %s", wanted, names->str);
    child_fail(session->child, "the program has several kernels; choose one with FILE:NAME: %s", names->str);
}

cl_kernel program_make_kernel(const Session *session, const Recipe *recipe, bool *from_binary)
{
    child_step(session->child, "building the kernel");
    cl_program program = recipe->binary_path ? load_binary(session, recipe) : NULL;
    *from_binary = program;
    return find_kernel(session, program ? program : build_source(session, recipe), recipe->name);
}
