#include "harness.h"

void forgets_to_leave(Gpu *gpu, float *data)
{
    cl_int status;
    check(clFinish(gpu->queue));
    cl_mem buffer = clCreateBuffer(gpu->context, 0, 64, NULL, &status);
    if (status != CL_SUCCESS)
        fprintf(stderr, "no memory\n");
    clEnqueueWriteBuffer(gpu->queue, buffer, CL_TRUE, 0, 64, data, 0, NULL, NULL); // warning: null-handle
    clReleaseMemObject(buffer);
}

void copies_from_a_map(Gpu *gpu, cl_mem buffer, float *data)
{
    cl_int status;
    void *mapped = clEnqueueMapBuffer(gpu->queue, buffer, CL_TRUE, CL_MAP_READ, 0, 64, 0, NULL, NULL, &status);
    if (status != CL_SUCCESS)
        perror("map");
    memcpy(data, mapped, 64); // warning: null-handle
    clEnqueueUnmapMemObject(gpu->queue, buffer, mapped, 0, NULL, NULL);
}

void give_up(const char *why);

void may_leave(Gpu *gpu, float *data)
{
    cl_int status;
    check(clFinish(gpu->queue));
    cl_mem buffer = clCreateBuffer(gpu->context, 0, 64, NULL, &status);
    if (status != CL_SUCCESS)
        give_up("no memory");
    clEnqueueWriteBuffer(gpu->queue, buffer, CL_TRUE, 0, 64, data, 0, NULL, NULL);
    clReleaseMemObject(buffer);
}

struct Filter {
    cl_mem table;
    Filter(Gpu *gpu, bool has_colour)
    {
        if (has_colour)
            table = new_buffer(gpu, 0, NULL);
    }
    ~Filter() { clReleaseMemObject(table); } // warning: over-release
};

int main(int argc, char **)
{
    Gpu gpu;
    gpu_open(&gpu);
    Filter filter(&gpu, argc > 1);
    gpu_close(&gpu);
}

void undoes_by_stage(Gpu *gpu)
{
    cl_mem first, second;
    cl_int status;
    try {
        first = clCreateBuffer(gpu->context, 0, 64, NULL, &status);
        if (status != CL_SUCCESS)
            throw 0;
        second = clCreateBuffer(gpu->context, 0, 64, NULL, &status);
        if (status != CL_SUCCESS)
            throw 1;
        throw 2;
    } catch (int made) {
        switch (made) {
        case 2:
            clReleaseMemObject(second);
        case 1:
            clReleaseMemObject(first);
        }
    }
}
