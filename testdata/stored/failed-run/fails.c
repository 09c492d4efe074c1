#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

int main(void)
{
    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    clCreateBuffer(context, 0, (size_t)1 << 60, NULL, NULL);
    clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 64, (void *)64, NULL);
}
