// Ways to waste time, and near misses. A comment marks each line that earns advice, with its kind.
#include "scenario.h"

#include <pthread.h>
#include <unistd.h>

enum { COUNT = 1 << 16, PASSES = 200 };

static float big[COUNT], other[COUNT];

#define EACH_PASS for (int pass = 0; pass < PASSES; pass++)
#define UPLOAD(buffer, host) clEnqueueWriteBuffer(gpu->queue, buffer, CL_TRUE, 0, sizeof big, host, 0, NULL, NULL)
#define DOWNLOAD(buffer, blocks, event) \
    clEnqueueReadBuffer(gpu->queue, buffer, blocks, 0, sizeof big, other, 0, NULL, event)

static cl_mem big_buffer(const Gpu *gpu)
{
    return clCreateBuffer(gpu->context, CL_MEM_READ_WRITE, sizeof big, NULL, NULL);
}

void same_upload(Gpu *gpu)
{
    cl_mem in = big_buffer(gpu);
    cl_kernel twice = new_kernel(gpu, "twice", in, big_buffer(gpu));
    EACH_PASS {
        UPLOAD(in, big); // saving: repeated-upload 199
        LAUNCH(gpu->queue, twice);
    }
}

void same_halves(Gpu *gpu)
{
    cl_mem in = big_buffer(gpu);
    size_t half = sizeof big / 2;
    big[0] = 1;
    EACH_PASS for (size_t at = 0; at < sizeof big; at += half)
        clEnqueueWriteBuffer(gpu->queue, in, CL_FALSE, at, half, (char *)big + at, 0, NULL, NULL); // saving: repeated-upload 398
}

void same_upload_to_new_buffers(Gpu *gpu)
{
    EACH_PASS
        clReleaseMemObject(clCreateBuffer(gpu->context, CL_MEM_COPY_HOST_PTR, sizeof big, big, NULL)); // saving: repeated-upload 199
}

void round_trip(Gpu *gpu)
{
    cl_mem sum = big_buffer(gpu);
    cl_kernel bump = new_kernel(gpu, "bump", sum, NULL);
    UPLOAD(sum, big);
    EACH_PASS {
        LAUNCH(gpu->queue, bump);
        DOWNLOAD(sum, CL_TRUE, NULL);
        UPLOAD(sum, other); // saving: repeated-upload 200
    }
}

void same_result(Gpu *gpu)
{
    cl_mem out = big_buffer(gpu);
    cl_kernel produce = new_kernel(gpu, "produce", out, NULL);
    EACH_PASS {
        LAUNCH(gpu->queue, produce);
        DOWNLOAD(out, CL_TRUE, NULL); // saving: unchanged-download 199
    }
}

void same_result_awaited(Gpu *gpu)
{
    cl_mem out = big_buffer(gpu);
    cl_kernel produce = new_kernel(gpu, "produce", out, NULL);
    EACH_PASS {
        cl_event done;
        LAUNCH(gpu->queue, produce);
        DOWNLOAD(out, CL_FALSE, &done); // saving: unchanged-download 199
        clWaitForEvents(1, &done);
        clReleaseEvent(done);
    }
}

void wait_after_each_launch(Gpu *gpu)
{
    cl_kernel produce = new_kernel(gpu, "produce", big_buffer(gpu), NULL);
    EACH_PASS {
        LAUNCH(gpu->queue, produce);
        clFinish(gpu->queue); // saving: wait-after-launch 199
    }
}

void silent_one_word_changes(Gpu *gpu)
{
    cl_mem in = big_buffer(gpu);
    EACH_PASS {
        big[1234] = (float)pass;
        UPLOAD(in, big);
    }
}

void silent_restores(Gpu *gpu)
{
    cl_mem sum = big_buffer(gpu), copied = big_buffer(gpu), mapped = big_buffer(gpu), whole = big_buffer(gpu);
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){4096, 4096}, NULL);
    cl_kernel bump = new_kernel(gpu, "bump", sum, NULL), produce = new_kernel(gpu, "produce", part, NULL);
    EACH_PASS {
        UPLOAD(sum, big);
        UPLOAD(copied, big);
        UPLOAD(mapped, big);
        UPLOAD(whole, big);
        LAUNCH(gpu->queue, bump);
        LAUNCH(gpu->queue, produce);
        clEnqueueCopyBuffer(gpu->queue, sum, copied, 0, 0, 4, 0, NULL, NULL);
        float *word = clEnqueueMapBuffer(gpu->queue, mapped, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, NULL, NULL, NULL);
        *word = 1;
        clEnqueueUnmapMemObject(gpu->queue, mapped, word, 0, NULL, NULL);
    }
}

void silent_alternates(Gpu *gpu)
{
    cl_mem in = big_buffer(gpu);
    other[0] = 1;
    EACH_PASS
        UPLOAD(in, pass % 2 ? big : other);
}

void silent_many_buffers(Gpu *gpu)
{
    cl_mem buffers[PASSES];
    EACH_PASS
        UPLOAD(buffers[pass] = big_buffer(gpu), big);
    EACH_PASS
        clReleaseMemObject(buffers[pass]);
}

// What each upload sends arrives only after it is enqueued.
void silent_relay(Gpu *gpu)
{
    cl_mem sum = big_buffer(gpu), copy = big_buffer(gpu);
    cl_kernel bump = new_kernel(gpu, "bump", sum, NULL);
    UPLOAD(sum, big);
    cl_event gate = clCreateUserEvent(gpu->context, NULL);
    clEnqueueBarrierWithWaitList(gpu->queue, 1, &gate, NULL);
    EACH_PASS {
        LAUNCH(gpu->queue, bump);
        DOWNLOAD(sum, CL_FALSE, NULL);
        clEnqueueWriteBuffer(gpu->queue, copy, CL_FALSE, 0, sizeof other, other, 0, NULL, NULL);
    }
    clSetUserEventStatus(gate, CL_COMPLETE);
}

void silent_polls_a_flag(Gpu *gpu)
{
    cl_mem out = big_buffer(gpu);
    cl_kernel produce = new_kernel(gpu, "produce", out, NULL);
    EACH_PASS {
        LAUNCH(gpu->queue, produce);
        clEnqueueReadBuffer(gpu->queue, out, CL_TRUE, 0, sizeof *other, other, 0, NULL, NULL);
    }
}

void silent_needed_waits(Gpu *gpu)
{
    cl_mem sum = big_buffer(gpu);
    cl_kernel bump = new_kernel(gpu, "bump", sum, NULL);
    cl_command_queue second = new_queue(gpu, CL_QUEUE_PROFILING_ENABLE);
    UPLOAD(sum, big);
    EACH_PASS { // between two queues
        LAUNCH(pass % 2 ? second : gpu->queue, bump);
        clFinish(pass % 2 ? second : gpu->queue);
    }
    EACH_PASS { // for an earlier download
        DOWNLOAD(sum, CL_FALSE, NULL);
        LAUNCH(gpu->queue, bump);
        clFinish(gpu->queue);
    }
    EACH_PASS { // for a measurement
        cl_event done;
        cl_ulong end;
        clEnqueueNDRangeKernel(second, bump, 1, NULL, &items, NULL, 0, NULL, &done);
        clWaitForEvents(1, &done);
        clGetEventProfilingInfo(done, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
        clReleaseEvent(done);
    }
}

// The rest earn no advice by a comment.

void keeps_binaries(Gpu *gpu)
{
    size_t size;
    check(clGetProgramInfo(gpu->program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    unsigned char *binary = malloc(size);
    clGetProgramInfo(gpu->program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
}

void each_direction(Gpu *gpu)
{
    cl_mem a = clCreateBuffer(gpu->context, CL_MEM_COPY_HOST_PTR, sizeof big, big, NULL), b = big_buffer(gpu);
    clEnqueueFillBuffer(gpu->queue, b, big, 4, 0, 4000, 0, NULL, NULL);
    clEnqueueCopyBuffer(gpu->queue, a, b, 0, 0, 3000, 0, NULL, NULL);
    void *mapped = clEnqueueMapBuffer(gpu->queue, b, CL_TRUE, CL_MAP_READ, 0, 2000, 0, NULL, NULL, NULL);
    clEnqueueUnmapMemObject(gpu->queue, b, mapped, 0, NULL, NULL);
    cl_mem image = clCreateImage2D(gpu->context, 0, &(cl_image_format){CL_RGBA, CL_FLOAT}, 10, 10, 0, NULL, NULL);
    clEnqueueWriteImage(gpu->queue, image, CL_TRUE, (size_t[3]){0}, (size_t[]){10, 10, 1}, 0, 0, big, 0, NULL, NULL);
    for (int i = 0; i < 3; i++)
        clEnqueueReadBuffer(gpu->queue, a, CL_TRUE, 0, 100, other, 0, NULL, NULL);
}

void dawdles(Gpu *gpu)
{
    cl_kernel produce = new_kernel(gpu, "produce", big_buffer(gpu), NULL);
    EACH_PASS {
        LAUNCH(gpu->queue, produce);
        clFinish(gpu->queue);
        usleep(pass % 2 ? 4000 : 0);
        LAUNCH(gpu->queue, produce); // after the sleep
        clFinish(gpu->queue);
    }
}

static void *launch_many(void *gpu)
{
    cl_command_queue queue = new_queue(gpu, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_kernel produce = new_kernel(gpu, "produce", big_buffer(gpu), NULL);
    for (int i = 0; i < 3000; i++)
        LAUNCH(queue, produce);
    clFinish(queue);
    return NULL;
}

// More commands are in flight than a default run keeps samples of.
void two_threads(Gpu *gpu)
{
    pthread_t thread;
    pthread_create(&thread, NULL, launch_many, gpu);
    cl_mem sum = big_buffer(gpu);
    cl_kernel bump = new_kernel(gpu, "bump", sum, NULL);
    cl_event gate = clCreateUserEvent(gpu->context, NULL), done;
    clEnqueueWriteBuffer(gpu->queue, sum, CL_FALSE, 0, sizeof big, big, 1, &gate, NULL);
    for (int i = 0; i < 6000; i++) {
        clEnqueueNDRangeKernel(gpu->queue, bump, 1, NULL, &items, NULL, 0, NULL, &done);
        clReleaseEvent(done);
    }
    clEnqueueMarkerWithWaitList(gpu->queue, 0, NULL, NULL);
    clSetUserEventStatus(gate, CL_COMPLETE);
    pthread_join(thread, NULL);
}

void for_the_log(Gpu *gpu)
{
    cl_kernel k = kernel_of(gpu, "kernel void k(global int *out, float f, int i, local int *room) {}");
    cl_mem out = clCreateBuffer(gpu->context, CL_MEM_WRITE_ONLY | CL_MEM_ALLOC_HOST_PTR, 64, NULL, NULL);
    SET(k, 0, out);
    SET(k, 1, (float){1.5f});
    SET(k, 2, (int){-7});
    clSetKernelArg(k, 3, 16, NULL);
    LAUNCH_IN_GROUPS(gpu->queue, k, 16, 4);
    clCreateKernel(gpu->program, "no\nsuch\33[1m", NULL);
    clCreateCommandQueueWithProperties(gpu->context, gpu->device,
                                       (cl_queue_properties[]){CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0}, NULL);
    strcpy((char *)big, "a secret that only the buffer holds");
    clEnqueueWriteBuffer(gpu->queue, out, CL_TRUE, 0, 64, big, 0, NULL, NULL);
}
