// What healthy programs do, and a run must not take for a mistake.
#include "scenario.h"

#include <CL/cl_ext.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

void probes(Gpu *gpu)
{
    cl_device_id device;
    cl_uint count;
    clGetDeviceIDs(gpu->platform, CL_DEVICE_TYPE_ACCELERATOR, 1, &device, NULL);
    clCreateContextFromType(NULL, CL_DEVICE_TYPE_ACCELERATOR, NULL, NULL, NULL);
    clGetDeviceInfo(gpu->device, CL_DEVICE_WARP_SIZE_NV, sizeof count, &count, NULL);
    clCreateSubDevices(gpu->device, (cl_device_partition_property[]){CL_DEVICE_PARTITION_EQUALLY, 1 << 20, 0}, 0, NULL, &count);
    clSVMAlloc(gpu->context, CL_MEM_READ_WRITE, (size_t)1 << 60, 0); // advice: invalid-call
}

void set_up_that_is_never_released(Gpu *gpu)
{
    cl_mem layers[40];
    cl_event written[40];
    for (int i = 0; i < 40; i++) {
        layers[i] = new_buffer(gpu, 0, NULL);
        clEnqueueWriteBuffer(gpu->queue, layers[i], CL_FALSE, 0, sizeof data, data, 0, NULL, &written[i]);
    }
    clWaitForEvents(40, written);
    for (int i = 0; i < 40; i++)
        READ(gpu->queue, layers[i]);
}

// Each line also reuses the addresses of the objects before.
static void *work(void *data)
{
    const Gpu *gpu = data;
    cl_command_queue queue = new_queue(gpu, 0);
    for (int i = 0; i < 300; i++) {
        cl_event done;
        cl_mem buffer = clCreateBuffer(gpu->context, 0, 64 + i, NULL, NULL);
        check(clEnqueueFillBuffer(queue, buffer, "", 1, 0, 64 + i, 0, NULL, &done));
        check(clWaitForEvents(1, &done));
        clReleaseEvent(done);
        clReleaseMemObject(buffer);
    }
    clReleaseCommandQueue(queue);
    return NULL;
}

void threads(Gpu *gpu)
{
    pthread_t workers[8];
    for (int i = 0; i < 8; i++)
        pthread_create(&workers[i], NULL, work, gpu);
    for (int i = 0; i < 8; i++)
        pthread_join(workers[i], NULL);
}

static void CL_CALLBACK release_when_done(cl_event event, cl_int status, void *unused)
{
    clReleaseEvent(event);
}

void callback_releases(Gpu *gpu)
{
    cl_mem buffer = filled_buffer(gpu);
    for (int i = 0; i < 50; i++) {
        cl_event done;
        clEnqueueReadBuffer(gpu->queue, buffer, i % 2, 0, 4, data, 0, NULL, &done);
        clSetEventCallback(done, CL_COMPLETE, release_when_done, NULL);
    }
}

static void *open_gate(void *gate)
{
    usleep(50000);
    clSetUserEventStatus(gate, CL_COMPLETE);
    return NULL;
}

void another_thread_completes_the_event(Gpu *gpu)
{
    pthread_t opener;
    cl_event gate = clCreateUserEvent(gpu->context, NULL);
    pthread_create(&opener, NULL, open_gate, gate);
    clEnqueueReadBuffer(gpu->queue, filled_buffer(gpu), CL_TRUE, 0, 4, data, 1, &gate, NULL);
    pthread_join(opener, NULL);
}

static void *wait_for(void *gate)
{
    clWaitForEvents(1, (cl_event *)&gate);
    return NULL;
}

void exits_while_a_thread_waits(Gpu *gpu)
{
    pthread_t waiter;
    pthread_create(&waiter, NULL, wait_for, clCreateUserEvent(gpu->context, NULL));
    usleep(50000);
    _exit(0);
}

void child_uses_its_parents_objects(Gpu *gpu)
{
    cl_mem buffer = filled_buffer(gpu);
    pid_t child = fork();
    if (child == 0)
        _exit(clRetainMemObject(buffer) || clReleaseMemObject(buffer));
    waitpid(child, NULL, 0);
    READ(gpu->queue, buffer);
}

void polls_before_it_times(Gpu *gpu)
{
    cl_command_queue queue = new_queue(gpu, CL_QUEUE_PROFILING_ENABLE);
    cl_event event;
    cl_int state = CL_QUEUED;
    cl_ulong end;
    clEnqueueReadBuffer(queue, filled_buffer(gpu), CL_FALSE, 0, 4, data, 0, NULL, &event);
    clFlush(queue);
    while (state != CL_COMPLETE)
        check(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
    check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
}

void arguments_of_every_kind(Gpu *gpu)
{
    cl_kernel kernel = kernel_of(gpu, "kernel void k(global float *a, int shift, ulong address, float zero, float4 v,"
                                      "  local int *scratch, global int *optional, char c, double d)"
                                      "{ a[get_global_id(0) + 8 + shift] = zero; }");
    cl_mem buffer = filled_buffer(gpu);
    cl_int shift = -8;
    cl_ulong address = (cl_ulong)buffer + 64;
    cl_float zero = 0, four[4] = {0};
    cl_char c = -1;
    cl_double d = 0.5;
    SET(kernel, 0, buffer);
    SET(kernel, 1, shift);
    SET(kernel, 2, address);
    SET(kernel, 3, zero);
    SET(kernel, 4, four);
    clSetKernelArg(kernel, 5, 256, NULL);
    clSetKernelArg(kernel, 6, sizeof(cl_mem), NULL);
    SET(kernel, 7, c);
    SET(kernel, 8, d);
    check(LAUNCH(gpu->queue, kernel));
}

void maps_and_svm(Gpu *gpu)
{
    cl_kernel kernel = clCreateKernel(gpu->program, "bump", NULL);
    for (int i = 0; i < 3; i++) {
        float *sums = clSVMAlloc(gpu->context, CL_MEM_READ_WRITE, sizeof data, 0);
        check(clEnqueueSVMMap(gpu->queue, CL_TRUE, CL_MAP_WRITE, sums, sizeof data, 0, NULL, NULL));
        memset(sums, 0, sizeof data);
        check(clEnqueueSVMUnmap(gpu->queue, sums, 0, NULL, NULL));
        clSetKernelArgSVMPointer(kernel, 0, sums);
        check(LAUNCH(gpu->queue, kernel));
        clFinish(gpu->queue);
        clSVMFree(gpu->context, sums);
    }
}

void program_from_its_binary(Gpu *gpu)
{
    size_t size;
    check(clGetProgramInfo(gpu->program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    unsigned char *binary = malloc(size);
    check(clGetProgramInfo(gpu->program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    gpu->program = clCreateProgramWithBinary(gpu->context, 1, &gpu->device, &size, (const unsigned char **)&binary, NULL, NULL);
    check(clBuildProgram(gpu->program, 0, NULL, NULL, NULL, NULL));
    check(LAUNCH(gpu->queue, new_kernel(gpu, "bump", filled_buffer(gpu), NULL)));
}

// The driver's own table stands in for an extension, whose calls do not pass the layer either.
void objects_from_an_extension(Gpu *gpu)
{
    typedef cl_mem Create(cl_context, cl_mem_flags, size_t, void *, cl_int *);
    Create *create = (*(Create ***)gpu->context)[14];
    cl_mem buffer = create(gpu->context, CL_MEM_COPY_HOST_PTR, sizeof data, data, NULL);
    check(READ(gpu->queue, buffer));
    check(LAUNCH(gpu->queue, new_kernel(gpu, "bump", buffer, NULL)));
    clFinish(gpu->queue);
    clReleaseMemObject(buffer);
}

void restores_what_a_kernel_changed(Gpu *gpu)
{
    cl_mem state = new_buffer(gpu, 0, NULL);
    cl_kernel kernel = clCreateKernel(gpu->program, "bump", NULL);
    SET(kernel, 0, state);
    for (int pass = 0; pass < 4; pass++) {
        clEnqueueWriteBuffer(gpu->queue, state, CL_TRUE, 0, sizeof data, data, 0, NULL, NULL);
        LAUNCH(gpu->queue, kernel);
    }
}
