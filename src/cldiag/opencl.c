// Finds the machine's OpenCL library: a loader, or a driver that stands in for one.
#include "cldiag/opencl.h"

#include "report/terminal.h"

#include <dlfcn.h>
#include <unistd.h>

// NULL is the process itself, into which a tool such as oclgrind may have put OpenCL.
static const char *const library_names[] = {
    NULL,           "libOpenCL.so.1",      "libOpenCL.so",        "libmali.so.1",
    "libmali.so",   "libMali.so",          "libGLES_mali.so",     "libPVROCL.so.1",
    "libPVROCL.so", "libVivanteOpenCL.so", "libOpenCL_adreno.so",
};

typedef struct {
    void *entries[API_FUNCTION_COUNT];
    char *failure;
} Library;

// Takes the library's functions if it has any, and says whether it has a platform too.
static bool try_library(Library *library, const char *name)
{
    void *handle = dlopen(name, RTLD_LAZY);
    __typeof__(clGetPlatformIDs) *get_platforms = handle ? dlsym(handle, "clGetPlatformIDs") : NULL;
    if (!get_platforms) {
        if (name && !library->failure)
            library->failure = g_strdup(dlerror());
        return false;
    }
    for (int id = 0; id < API_FUNCTION_COUNT; id++)
        library->entries[id] = dlsym(handle, api_functions[id].name);
    cl_uint count = 0;
    return get_platforms(0, NULL, &count) == CL_SUCCESS && count > 0;
}

// A board may have a loader that knows no driver, so the search goes on until there is a platform.
static void *find_library(void *library)
{
    const char *chosen = g_getenv(OPENCL_LIBRARY_VARIABLE);
    if (chosen && *chosen)
        try_library(library, chosen);
    else
        for (size_t i = 0; i < G_N_ELEMENTS(library_names) && !try_library(library, library_names[i]); i++)
            continue;
    return library;
}

static Library *the_library(void)
{
    static GOnce once = G_ONCE_INIT;
    static Library library;
    return g_once(&once, find_library, &library);
}

const char *opencl_failure(void)
{
    return the_library()->entries[API_clGetPlatformIDs] ? NULL : the_library()->failure;
}

void *opencl_entry(ApiId id)
{
    void *entry = the_library()->entries[id];
    if (!entry)
        _exit(complain("the OpenCL library has no %s", api_functions[id].name));
    return entry;
}

const cl_icd_dispatch *opencl_table(void)
{
    static cl_icd_dispatch table;
#define FUNCTION(name, ...) table.name = the_library()->entries[API_##name];
#include "api/functions.def"
#undef FUNCTION
    return &table;
}

void opencl_redirect(const cl_icd_dispatch *table)
{
#define FUNCTION(name, ...) the_library()->entries[API_##name] = table->name;
#include "api/functions.def"
#undef FUNCTION
}
