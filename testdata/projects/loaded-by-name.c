// A pointer that dlsym fills is the function of that name, whatever the pointer is called.
#include "probe.h"
#include <dlfcn.h>

static cl_int (*bind)(cl_kernel, cl_uint, size_t, const void *);
static cl_int (*record)(cl_kernel, cl_uint, size_t, const void *);

void load(void *library)
{
    *(void **)&bind = dlsym(library, "clSetKernelArg");
    *(void **)&record = dlsym(library, "recordArgument");
}

void use(cl_context context)
{
    cl_kernel kernel = make_kernel(context, TAKES_INT, NULL);
    check(bind(kernel, 0, sizeof probe_value, &probe_value)); // error: arg-type
    check(record(kernel, 0, sizeof probe_value, &probe_value));
    clReleaseKernel(kernel);
}
