// Builds or loads the program of a spec, and finds its kernel.
#include "cldiag/matmul/launch/program.h"

#include "cldiag/matmul/launch/signature.h"

#include <string.h>

static char *source_options(const Session *session, const KernelSpec *spec)
{
    GString *options = g_string_new(spec->build_options);
    if (session->device->version >= 120)
        g_string_append(options, " -cl-kernel-arg-info");
    // Drivers disagree on quotes in options, so the folder goes by a name that needs none.
    if (spec->include_folder > 0)
        g_string_append_printf(options, " -I /proc/self/fd/%d", spec->include_folder);
    return g_string_free(options, false);
}

cl_program program_build_with(const Session *session, const KernelSpec *spec, const char *more, char **log)
{
    // The compiler's messages then name the user's file, and not a temporary one.
    g_autofree char *name = g_strescape(spec->path ? spec->path : spec->builtin, NULL);
    g_autofree char *source = g_strdup_printf("#line 1 \"%s\"\n%s\n%s", name, spec->source, more);
    g_autofree char *options = source_options(session, spec);
    return session_build(session, source, options, log);
}

static cl_program build_source(const Session *session, const KernelSpec *spec)
{
    g_autofree char *log = NULL;
    cl_program program = program_build_with(session, spec, "", &log);
    if (!program)
        child_fail(session->child, "the kernel does not build:\n%s", log);
    return program;
}

static cl_program load_binary(const Session *session, const KernelSpec *spec)
{
    g_autofree char *log = NULL;
    cl_program program =
        session_load(session, spec->binary.text, spec->binary.length, spec->build_options, &log);
    if (!program && !spec->source)
        child_fail(session->child, "the device does not take the binary %s: %s", spec->binary_path, log);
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

cl_kernel program_make_kernel(const Session *session, const KernelSpec *spec, bool *from_binary)
{
    child_step(session->child, "building the kernel");
    cl_program program = spec->binary_path ? load_binary(session, spec) : NULL;
    *from_binary = program;
    return find_kernel(session, program ? program : build_source(session, spec), spec->name);
}
