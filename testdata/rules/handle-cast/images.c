// An image where a buffer is due, and the reverse.
#include "kernels.h"

static const size_t origin[3] = {0, 0, 0}, region[3] = {4, 4, 1};
static float pixels[N];

static void read_either(cl_command_queue queue, cl_mem memory)
{
    cl_mem_object_type type;
    check(clGetMemObjectInfo(memory, CL_MEM_TYPE, sizeof type, &type, NULL));
    if (type == CL_MEM_OBJECT_BUFFER)
        check(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, 64, pixels, 0, NULL, NULL));
    else
        check(clEnqueueReadImage(queue, memory, CL_TRUE, origin, region, 0, 0, pixels, 0, NULL, NULL));
}

int main(void)
{
    Gpu gpu;
    gpu_open(&gpu);
    cl_mem image = image_of(&gpu, 0, CL_FLOAT), buffer = zeroed(&gpu, 0, sizeof pixels);
    read_either(gpu.queue, image_of(&gpu, 0, CL_FLOAT));
    read_either(gpu.queue, zeroed(&gpu, 0, sizeof pixels));
    check(clEnqueueCopyImageToBuffer(gpu.queue, image, buffer, origin, region, 0, 0, NULL, NULL));
    check(clEnqueueCopyBufferToImage(gpu.queue, buffer, image, 0, origin, region, 0, NULL, NULL));
    check(clEnqueueReadBufferRect(gpu.queue, buffer, CL_TRUE, origin, origin, region, 0, 0, 0, 0, pixels, 0, NULL, NULL));

    check(clEnqueueReadBuffer(gpu.queue, image, CL_TRUE, 0, 64, pixels, 0, NULL, NULL)); // error: handle-cast
    check(clEnqueueWriteImage(gpu.queue, buffer, CL_TRUE, origin, region, 0, 0, pixels, 0, NULL, NULL)); // error: handle-cast
    return 0;
}
