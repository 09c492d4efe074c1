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

extern int uses_images;
void report_progress(void);

static void by_a_flag(const Gpu *gpu)
{
    cl_mem memory = uses_images ? image_of(gpu, 0, CL_FLOAT) : zeroed(gpu, 0, sizeof pixels);
    report_progress();
    if (uses_images)
        check(clEnqueueReadImage(gpu->queue, memory, CL_TRUE, origin, region, 0, 0, pixels, 0, NULL, NULL));
    else
        check(clEnqueueReadBuffer(gpu->queue, memory, CL_TRUE, 0, 64, pixels, 0, NULL, NULL));
    clReleaseMemObject(memory);
}

int main(void)
{
    Gpu gpu;
    gpu_open(&gpu);
    cl_mem image = image_of(&gpu, 0, CL_FLOAT), buffer = zeroed(&gpu, 0, sizeof pixels);
    read_either(gpu.queue, image_of(&gpu, 0, CL_FLOAT));
    read_either(gpu.queue, zeroed(&gpu, 0, sizeof pixels));
    by_a_flag(&gpu);
    check(clEnqueueCopyImageToBuffer(gpu.queue, image, buffer, origin, region, 0, 0, NULL, NULL));
    check(clEnqueueCopyBufferToImage(gpu.queue, buffer, image, 0, origin, region, 0, NULL, NULL));
    check(clEnqueueReadBufferRect(gpu.queue, buffer, CL_TRUE, origin, origin, region, 0, 0, 0, 0, pixels, 0, NULL, NULL));

    check(clEnqueueReadBuffer(gpu.queue, image, CL_TRUE, 0, 64, pixels, 0, NULL, NULL)); // error: handle-cast
    check(clEnqueueWriteImage(gpu.queue, buffer, CL_TRUE, origin, region, 0, 0, pixels, 0, NULL, NULL)); // error: handle-cast
    return 0;
}
