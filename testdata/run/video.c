// Adjusts each frame of a video with a table of gains. It is right, and slower than it need be.
#include "../include/harness.h"

enum { PIXELS = 1 << 19, FRAMES = 200 };

static const char *source = "kernel void adjust(global float *frame, global const float *gains)\n"
                            "{ size_t i = get_global_id(0); frame[i] = sqrt(frame[i] * gains[i]); }\n";

static float frame[PIXELS], gains[PIXELS];

static void decode(int number)
{
    for (int i = 0; i < PIXELS; i++)
        frame[i] = (float)(number + i);
}

int main(void)
{
    cl_platform_id platform;
    cl_device_id device;
    check(clGetPlatformIDs(1, &platform, NULL));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    check(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel adjust = clCreateKernel(program, "adjust", NULL);
    cl_mem on_device = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof frame, NULL, NULL);
    cl_mem table = clCreateBuffer(context, CL_MEM_READ_ONLY, sizeof gains, NULL, NULL);
    check(clSetKernelArg(adjust, 0, sizeof on_device, &on_device));
    check(clSetKernelArg(adjust, 1, sizeof table, &table));
    for (int i = 0; i < PIXELS; i++)
        gains[i] = 1.0f / (float)(i + 1);

    for (int number = 0; number < FRAMES; number++) {
        decode(number);
        check(clEnqueueWriteBuffer(queue, on_device, CL_FALSE, 0, sizeof frame, frame, 0, NULL, NULL));
        check(clEnqueueWriteBuffer(queue, table, CL_TRUE, 0, sizeof gains, gains, 0, NULL, NULL));
        for (int pass = 0; pass < 2; pass++) {
            check(clEnqueueNDRangeKernel(queue, adjust, 1, NULL, &(size_t){PIXELS}, NULL, 0, NULL, NULL));
            check(clFinish(queue));
        }
        check(clEnqueueReadBuffer(queue, on_device, CL_TRUE, 0, sizeof frame, frame, 0, NULL, NULL));
    }
    clReleaseMemObject(table);
    clReleaseMemObject(on_device);
    clReleaseKernel(adjust);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}
