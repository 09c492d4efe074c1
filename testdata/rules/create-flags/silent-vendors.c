// With a vendor's flag or a property, the host pointer and the size may mean something else.
#include "harness.h"

#include <CL/cl_ext.h>

#define CL_MEM_EXT_PTR_XILINX (1u << 31)
typedef struct {
    unsigned bank;
    void *data, *kernel;
} cl_mem_ext_ptr_t;

cl_mem in_a_bank(cl_context context, void *data)
{
    cl_mem_ext_ptr_t descriptor = {1, data};
    return clCreateBuffer(context, CL_MEM_USE_HOST_PTR | CL_MEM_EXT_PTR_XILINX, 4096, &descriptor, NULL);
}

cl_mem in_a_bank_with_no_data(cl_context context)
{
    cl_mem_ext_ptr_t descriptor = {2};
    return clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_EXT_PTR_XILINX, 4096, &descriptor, NULL);
}

cl_mem with_a_flag_from_elsewhere(cl_context context, cl_mem_flags vendors)
{
    cl_mem_ext_ptr_t descriptor = {2};
    return clCreateBuffer(context, CL_MEM_USE_HOST_PTR | vendors, 4096, &descriptor, NULL);
}

cl_mem from_ion(cl_context context, int file, void *data)
{
    cl_mem_ion_host_ptr ion = {{CL_MEM_ION_HOST_PTR_QCOM, CL_MEM_HOST_UNCACHED_QCOM}, file, data};
    cl_image_format format = {CL_RGBA, CL_FLOAT};
    return clCreateImage2D(context, CL_MEM_USE_HOST_PTR | CL_MEM_EXT_HOST_PTR_QCOM, &format, 64, 64, 0, &ion, NULL);
}

cl_mem imported(cl_context context, cl_mem_properties kind, cl_mem_properties handle)
{
    cl_mem_properties list[] = {kind, handle, 0};
    return clCreateBufferWithProperties(context, list, 0, 0, NULL, NULL);
}
