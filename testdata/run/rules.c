// At least one mistake for each rule that applies to a run. A scenario stops before a driver could crash.
#include "scenario.h"

#include <unistd.h>

void shifted_handle(Gpu *gpu)
{
    cl_mem band = (cl_mem)((float *)filled_buffer(gpu) + 512);
    SET(clCreateKernel(gpu->program, "bump", NULL), 0, band); // error: handle-arithmetic
}

void host_memory_as_a_buffer(Gpu *gpu)
{
    READ(gpu->queue, (cl_mem)data); // error: handle-cast
}

void handle_as_host_memory(Gpu *gpu)
{
    cl_mem from = filled_buffer(gpu), to = filled_buffer(gpu);
    clEnqueueWriteBuffer(gpu->queue, to, CL_TRUE, 0, 8, from, 0, NULL, NULL); // error: handle-cast
}

void large_struct(Gpu *gpu)
{
    struct { float weights[300]; } table = {0};
    cl_kernel kernel = kernel_of(gpu, "typedef struct { float weights[300]; } Table; kernel void k(Table t) {}");
    SET(kernel, 0, table); // warning: large-struct-argument
}

void struct_by_value(Gpu *gpu)
{
    struct { int kind; float colour[4]; } light = {0};
    cl_kernel kernel = kernel_of(gpu, "typedef struct { int kind; float4 colour; } L; kernel void k(L l) {}");
    SET(kernel, 0, light); // error: struct-layout
}

void triples_in_a_buffer(Gpu *gpu)
{
    cl_mem points = clCreateBuffer(gpu->context, CL_MEM_COPY_HOST_PTR, 4 * 3 * sizeof(float), data, NULL);
    cl_mem out = filled_buffer(gpu);
    cl_kernel kernel = kernel_of(gpu, "kernel void k(global const float3 *p, global float *out)"
                                      "{ out[get_global_id(0)] = p[get_global_id(0)].x; }");
    SET(kernel, 0, points); // error: struct-layout
    SET(kernel, 1, out);
    LAUNCH_IN_GROUPS(gpu->queue, kernel, 4, 4); // warning: launch-overrun
}

void scalars(Gpu *gpu)
{
    cl_kernel kernel = kernel_of(gpu, "kernel void k(int n, float gain, local int *scratch) {}");
    size_t wide = 5;
    int whole = 3;
    SET(kernel, 0, wide);                              // error: arg-size
    SET(kernel, 1, whole);                             // warning: arg-type
    SET(kernel, 2, whole);                             // error: arg-local
    SET(kernel, 3, whole);                             // error: arg-index
}

void addresses(Gpu *gpu)
{
    cl_kernel kernel = clCreateKernel(gpu->program, "twice", NULL);
    float *host = data;
    clSetKernelArg(kernel, 0, sizeof(cl_mem), filled_buffer(gpu)); // error: arg-address
    SET(kernel, 1, host);                                          // error: arg-address
}

void number_in_place_of_its_address(Gpu *gpu)
{
    clSetKernelArg(kernel_of(gpu, "kernel void k(int n) {}"), 0, sizeof(int), (void *)64); // error: arg-address, error: crash
}

void index_given_twice(Gpu *gpu)
{
    cl_mem in = filled_buffer(gpu), out = filled_buffer(gpu);
    cl_kernel kernel = clCreateKernel(gpu->program, "twice", NULL);
    SET(kernel, 0, in);
    SET(kernel, 0, out);        // warning: arg-overwritten
    LAUNCH(gpu->queue, kernel); // error: arg-unset
}

void kernels_made_together(Gpu *gpu)
{
    cl_kernel kernel;
    double wide = 1;
    check(clCreateKernelsInProgram(new_program(gpu, "kernel void k(T x) {}", "-DT=float"), 1, &kernel, NULL));
    SET(kernel, 0, wide); // error: arg-size
}

void forbidden_access(Gpu *gpu)
{
    cl_mem hidden = new_buffer(gpu, CL_MEM_HOST_NO_ACCESS, NULL), fixed = new_buffer(gpu, CL_MEM_READ_ONLY, NULL);
    READ(gpu->queue, hidden); // warning: access-flags
    cl_kernel kernel = clCreateKernel(gpu->program, "produce", NULL);
    SET(kernel, 0, fixed); // warning: access-flags
    LAUNCH(gpu->queue, kernel);
}

void wrong_channels(Gpu *gpu)
{
    cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    cl_image_desc desc = {CL_MEM_OBJECT_IMAGE2D, 16, 16};
    cl_mem image = clCreateImage(gpu->context, CL_MEM_COPY_HOST_PTR, &format, &desc, data, NULL);
    cl_kernel kernel = kernel_of(gpu, "kernel void k(read_only image2d_t i, global float4 *out)"
                                      "{ *out = read_imagef(i, (int2)0); }");
    cl_mem out = filled_buffer(gpu);
    SET(kernel, 0, image); // error: image-format
    SET(kernel, 1, out);
    LAUNCH_IN_GROUPS(gpu->queue, kernel, 1, 1);
    clEnqueueReadImage(gpu->queue, image, CL_TRUE, (size_t[3]){0}, (size_t[]){17, 16, 1}, 0, 0, data, 0, NULL, NULL); // error: image-format
}

void misspelt_kernel(Gpu *gpu)
{
    clCreateKernel(gpu->program, "twise", NULL); // error: kernel-name
}

void never_built(Gpu *gpu)
{
    const char *source = "kernel void k(void) {}";
    clCreateKernel(clCreateProgramWithSource(gpu->context, 1, &source, NULL, NULL), "k", NULL); // error: kernel-build
}

void broken_source(Gpu *gpu)
{
    const char *source = "kernel void k(global int *a) { *a = WIDTH; }";
    cl_program program = clCreateProgramWithSource(gpu->context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, "-DHEIGHT=2", NULL, NULL); // error: kernel-build
}

void work_sizes(Gpu *gpu)
{
    cl_kernel kernel = kernel_of(gpu, "kernel void k(void) {}");
    LAUNCH_IN_GROUPS(gpu->queue, kernel, 100, 8);           // error: work-size
    LAUNCH_IN_GROUPS(gpu->queue, kernel, 1 << 16, 1);       // advice: tiny-work-group
    LAUNCH_IN_GROUPS(gpu->queue, kernel, 1 << 20, 1 << 20); // error: device-limit
}

void launch_past_the_end(Gpu *gpu)
{
    cl_mem in = clCreateBuffer(gpu->context, CL_MEM_COPY_HOST_PTR, sizeof data - 8, data, NULL);
    LAUNCH(gpu->queue, new_kernel(gpu, "twice", in, filled_buffer(gpu))); // warning: launch-overrun
}

void transfer_sizes(Gpu *gpu)
{
    cl_mem in = new_buffer(gpu, 0, NULL);
    clEnqueueReadBuffer(gpu->queue, in, CL_TRUE, 4, sizeof data, data, 0, NULL, NULL); // error: transfer-size
    clEnqueueWriteBuffer(gpu->queue, in, CL_TRUE, 0, N, data, 0, NULL, NULL);          // warning: transfer-size
    LAUNCH(gpu->queue, new_kernel(gpu, "twice", in, filled_buffer(gpu)));
}

void creation(Gpu *gpu)
{
    clCreateBuffer(gpu->context, CL_MEM_READ_ONLY, sizeof data, data, NULL);   // error: create-flags
    clCreateBuffer(gpu->context, CL_MEM_USE_HOST_PTR, 2048, data + 4, NULL);   // advice: zero-copy-alignment
    cl_buffer_region region = {2048, sizeof data};
    clCreateSubBuffer(filled_buffer(gpu), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL); // error: sub-buffer-region
}

void sum_into_nothing(Gpu *gpu)
{
    cl_mem sums = new_buffer(gpu, 0, NULL), result = new_buffer(gpu, 0, NULL);
    LAUNCH(gpu->queue, new_kernel(gpu, "bump", sums, NULL)); // warning: uninitialized-buffer
    LAUNCH(gpu->queue, new_kernel(gpu, "twice", sums, result));
    READ(gpu->queue, result);
}

void benchmark_on_any_data(Gpu *gpu)
{
    LAUNCH(gpu->queue, new_kernel(gpu, "bump", new_buffer(gpu, 0, NULL), NULL)); // advice: uninitialized-buffer
}

void launch_while_mapped(Gpu *gpu)
{
    cl_mem sums = filled_buffer(gpu);
    void *view = clEnqueueMapBuffer(gpu->queue, sums, CL_TRUE, CL_MAP_WRITE, 0, sizeof data, 0, NULL, NULL, NULL);
    LAUNCH(gpu->queue, new_kernel(gpu, "bump", sums, NULL)); // warning: map-protocol
    clEnqueueUnmapMemObject(gpu->queue, sums, view, 0, NULL, NULL);
}

void shared_virtual_memory(Gpu *gpu)
{
    float *sums = clSVMAlloc(gpu->context, CL_MEM_READ_WRITE, sizeof data, 0);
    memset(sums, 0, sizeof data);
    cl_kernel kernel = clCreateKernel(gpu->program, "bump", NULL);
    clSetKernelArgSVMPointer(kernel, 0, sums);
    LAUNCH(gpu->queue, kernel); // warning: svm-protocol
    clFinish(gpu->queue);
    SET(kernel, 0, sums); // warning: svm-protocol
}

void leaks(Gpu *gpu)
{
    for (int frame = 0; frame < 40; frame++) {
        cl_event done;
        cl_mem in = clCreateBuffer(gpu->context, 0, sizeof data, NULL, NULL);               // warning: leak
        clEnqueueWriteBuffer(gpu->queue, in, CL_TRUE, 0, sizeof data, data, 0, NULL, &done); // warning: event-leak
    }
}

void leaks_until_it_fails(Gpu *gpu)
{
    for (int frame = 0; frame < 2000; frame++)
        clCreateBuffer(gpu->context, 0, 16, NULL, NULL); // warning: leak
    _exit(3);
}

// The sub-buffer keeps its parent in existence.
void after_release(Gpu *gpu)
{
    cl_mem buffer = filled_buffer(gpu);
    clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 128}, NULL);
    clReleaseMemObject(buffer);
    READ(gpu->queue, buffer);   // warning: use-after-release
    clReleaseMemObject(buffer); // error: over-release
}

void two_contexts(Gpu *gpu)
{
    cl_context other = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    READ(gpu->queue, clCreateBuffer(other, 0, sizeof data, NULL, NULL)); // error: context-mismatch
}

void two_queues(Gpu *gpu)
{
    cl_command_queue uploads = new_queue(gpu, 0);
    cl_mem sums = new_buffer(gpu, 0, NULL);
    clEnqueueWriteBuffer(uploads, sums, CL_FALSE, 0, sizeof data, data, 0, NULL, NULL);
    LAUNCH(gpu->queue, new_kernel(gpu, "bump", sums, NULL)); // warning: missing-dependency
    clFinish(uploads);
}

void events(Gpu *gpu)
{
    cl_event event;
    cl_ulong time;
    cl_command_queue queue = clCreateCommandQueue(gpu->context, gpu->device, 0, NULL); // warning: profiling
    clEnqueueMarkerWithWaitList(queue, 1, NULL, NULL);                                 // error: wait-list
    clEnqueueReadBuffer(queue, filled_buffer(gpu), CL_TRUE, 0, 4, data, 0, NULL, &event);
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL);
}

void waits_for_ever(Gpu *gpu)
{
    cl_event gate = clCreateUserEvent(gpu->context, NULL);
    alarm(1);
    clWaitForEvents(1, &gate); // error: wait-list, error: crash
}

void queries(Gpu *gpu)
{
    cl_uint narrow;
    char extensions[16];
    clGetDeviceInfo(gpu->device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof narrow, &narrow, NULL);     // error: info-type
    clGetDeviceInfo(gpu->device, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL);   // error: info-buffer
}

void set_up_in_a_loop(Gpu *gpu)
{
    for (int frame = 0; frame < 100; frame++)
        clReleaseCommandQueue(clCreateCommandQueue(gpu->context, gpu->device, 0, NULL)); // advice: repeated-setup
}

void causes(Gpu *gpu)
{
    size_t origin[3] = {0}, region[3] = {4, 4, 1};
    cl_mem image = clCreateImage2D(gpu->context, 0, &(cl_image_format){CL_RGBA, CL_UNORM_INT8}, 4, 4, 0, NULL, NULL);
    const char *source = "namespace n { struct S {}; } kernel void k() {}";
    cl_program program = clCreateProgramWithSource(gpu->context, 1, &source, NULL, NULL);
    char *shared = clSVMAlloc(gpu->context, CL_MEM_READ_WRITE, 256, 0);
    clCreateSubBuffer(filled_buffer(gpu), 0, 0, &(cl_buffer_region){0, 64}, NULL); // error: invalid-call
    clEnqueueMapImage(gpu->queue, image, CL_TRUE, CL_MAP_READ, origin, region, NULL, NULL, 0, NULL, NULL, NULL); // error: invalid-call
    clLinkProgram(gpu->context, 1, &gpu->device, NULL, 1, &program, NULL, NULL, NULL); // error: invalid-call
    clEnqueueSVMMemcpy(gpu->queue, CL_TRUE, shared, shared + 8, 64, 0, NULL, NULL); // error: invalid-call
    clSVMAlloc(gpu->context, CL_MEM_READ_WRITE, 256, 3); // error: invalid-call
    clBuildProgram(program, 0, NULL, "-cl-std=CLC++2021 -cl-no-such-option", NULL, NULL); // error: invalid-call
}

void dies_in_a_call(Gpu *gpu)
{
    clEnqueueNativeKernel(gpu->queue, (void (*)(void *))pause, NULL, 0, 0, NULL, NULL, 0, NULL, NULL);
    alarm(1);
    clFinish(gpu->queue); // error: crash
}

void dies_with_a_kernel_in_flight(Gpu *gpu)
{
    cl_kernel kernel = clCreateKernel(gpu->program, "bump", NULL);
    cl_mem buffer = filled_buffer(gpu);
    SET(kernel, 0, buffer);
    LAUNCH(gpu->queue, kernel); // error: crash
    abort();
}

void restrict_twice(Gpu *gpu)
{
    cl_kernel kernel = kernel_of(gpu, "kernel void k(global float *restrict a, global float *restrict b)"
                                      "{ b[get_global_id(0)] = a[get_global_id(0)]; }");
    cl_mem buffer = filled_buffer(gpu);
    SET(kernel, 0, buffer);
    SET(kernel, 1, buffer); // warning: aliased-argument
    LAUNCH(gpu->queue, kernel);
}

void relaxed_math(Gpu *gpu)
{
    const char *source = "kernel void k(global float *v) { *v = isnan(*v); }";
    cl_program program = clCreateProgramWithSource(gpu->context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, "-cl-fast-relaxed-math", NULL, NULL); // warning: build-options
}

void same_bytes(Gpu *gpu)
{
    cl_mem weights = new_buffer(gpu, 0, NULL), state = filled_buffer(gpu);
    cl_kernel kernel = clCreateKernel(gpu->program, "bump", NULL);
    static float table[N] = {1};
    SET(kernel, 0, state);
    for (int pass = 0; pass < 4; pass++) {
        clEnqueueWriteBuffer(gpu->queue, weights, CL_TRUE, 0, sizeof table, table, 0, NULL, NULL); // advice: redundant-copy
        LAUNCH(gpu->queue, kernel);
        READ(gpu->queue, state);
        clEnqueueWriteBuffer(gpu->queue, state, CL_TRUE, 0, sizeof data, data, 0, NULL, NULL); // advice: redundant-copy
    }
}

void unmap_pending(Gpu *gpu)
{
    void *shared = clSVMAlloc(gpu->context, CL_MEM_READ_WRITE, 64, 0);
    clEnqueueSVMMap(gpu->queue, CL_TRUE, 0, shared, 64, 0, NULL, NULL); // warning: map-protocol
    clEnqueueSVMUnmap(gpu->queue, shared, 0, NULL, NULL);
    clSVMFree(gpu->context, shared); // warning: svm-protocol
}

void forgiven(Gpu *gpu)
{
    clCreateSampler(gpu->context, CL_FALSE, CL_FILTER_LINEAR, CL_ADDRESS_CLAMP, NULL); // warning: invalid-call
}

void failures(Gpu *gpu)
{
    clCreateBuffer(gpu->context, 0, (size_t)1 << 60, NULL, NULL);                                 // error: invalid-call
    clCreateContext(NULL, 1, &gpu->device, NULL, data, NULL); // error: invalid-call
    for (int i = 0; i < 1000; i++)
        clFlush(NULL); // error: invalid-call
    clReleaseEvent(NULL); // warning: null-handle
}

void read_in_flight_at_exit(Gpu *gpu)
{
    cl_command_queue other = new_queue(gpu, 0);
    clEnqueueReadBuffer(other, filled_buffer(gpu), CL_FALSE, 0, 4, data, 0, NULL, NULL); // warning: exit-order
    usleep(100 * 1000);
}
