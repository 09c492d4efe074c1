// An index that stayed as it was when the kernel got one more parameter.
#include "kernels.h"

static const char *source = SOURCE(
    kernel void noise(int gray, int offset) {}
);

void repeat(cl_command_queue queue, Gpu *gpu, int gray, int count)
{
    static cl_kernel kernel;
    if (!kernel)
        kernel = kernel_of(build(gpu, source, ""), "noise");
    SET(kernel, 0, gray);
    for (int offset = 0; offset < count; offset++) {
        check(clSetKernelArg(kernel, 0, sizeof offset, &offset)); // warning: arg-overwritten
        LAUNCH(queue, kernel); // error: arg-unset
    }
}

void replace_default(cl_command_queue queue, Gpu *gpu, int gray, int offset)
{
    static cl_kernel kernel;
    if (!kernel)
        kernel = kernel_of(build(gpu, source, ""), "noise");
    SET(kernel, 0, gray);
    SET(kernel, 1, offset);
    if (gray < 0)
        SET(kernel, 0, offset);
    LAUNCH(queue, kernel);
}
