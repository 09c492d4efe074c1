// What a vendor's flag cannot change is still checked.
#include "harness.h"

#include <CL/cl_ext.h>

cl_mem clash(cl_context context, void *ion)
{
    return clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY | CL_MEM_EXT_HOST_PTR_QCOM, 64, ion, NULL); // error: create-flags
}

cl_mem only_placed(cl_context context)
{
    return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR | CL_MEM_USE_PERSISTENT_MEM_AMD, 64, NULL, NULL); // error: create-flags
}
