// No path leads from the set-up to the clean-up with the handles in sight, since they lie in a caller's list.
#include "harness.h"

typedef struct {
    cl_kernel blur, sharpen, rotate, scale, lent, optional;
    cl_mem table;
} Device;

Device *device_at(int index);
cl_kernel my_clCreateKernel(cl_program program, const char *name);
void adopt(cl_kernel kernel);

void start(int index, cl_program program, cl_mem table)
{
    device_at(index)->blur = my_clCreateKernel(program, "blur");
    device_at(index)->sharpen = my_clCreateKernel(program, "sharpen");
    device_at(index)->rotate = my_clCreateKernel(program, "rotate"); // warning: leak
    cl_kernel scale = my_clCreateKernel(program, "scale");           // warning: leak
    device_at(index)->scale = scale;
    device_at(index)->lent = my_clCreateKernel(program, "lent");
    adopt(device_at(index)->lent);
    device_at(index)->optional = my_clCreateKernel(program, "optional");
    device_at(index)->table = table;
}

void stop(int index)
{
    clReleaseKernel(device_at(index)->blur);
    clReleaseKernel(device_at(index)->sharpen);
#if 0
    clReleaseKernel(device_at(index)->optional);
#endif
}
