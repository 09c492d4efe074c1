// Meets each condition that a more exact rule finds, and for which this one stays silent.
// cllint-disable-file leak, event-leak
#include "objects.h"

void handles(Gpu *gpu)
{
    size_t size;
    cl_context other = clCreateContext(NULL, 1, &gpu->device, NULL, NULL, NULL), own = clCreateContext(NULL, 1, &gpu->device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(own, gpu->device, 0, NULL);
    cl_event foreign = clCreateUserEvent(other, NULL), none = NULL;
    cl_device_id devices[2];
    cl_uint narrow;
    clGetDeviceIDs(gpu->platform, CL_DEVICE_TYPE_ALL, 2, devices, NULL);
    clGetPlatformInfo((cl_platform_id)own, CL_PLATFORM_NAME, 0, NULL, &size); // error: handle-cast
    clEnqueueMarkerWithWaitList(queue, 1, &foreign, NULL); // error: context-mismatch
    clCreateCommandQueue(clCreateContext(NULL, 1, devices, NULL, NULL, NULL), devices[1], 0, NULL); // error: context-mismatch, warning: device-search
    clEnqueueMarkerWithWaitList(queue, 1, NULL, NULL); // error: wait-list
    clWaitForEvents(0, NULL); // error: wait-list
    clWaitForEvents(1, &none); // error: wait-list
    clGetDeviceInfo(gpu->device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof narrow, &narrow, NULL); // error: info-type
}

void new_memory(Gpu *gpu)
{
    cl_mem whole = clCreateBuffer(gpu->context, CL_MEM_READ_ONLY, 1024, NULL, NULL);
    cl_buffer_create_type region = CL_BUFFER_CREATE_TYPE_REGION;
    cl_mem part = clCreateSubBuffer(whole, 0, region, &(cl_buffer_region){0, 512}, NULL);
    cl_image_desc view = {CL_MEM_OBJECT_IMAGE1D_BUFFER, 16}, empty = {CL_MEM_OBJECT_IMAGE2D, 8};
    view.buffer = whole;
    clCreateBuffer(gpu->context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 64, NULL, NULL); // error: create-flags
    clCreateBuffer(gpu->context, CL_MEM_COPY_HOST_PTR, 64, NULL, NULL); // error: create-flags
    clCreateBuffer(gpu->context, 0, 0, NULL, NULL); // error: transfer-size
    clCreateSubBuffer(part, 0, region, &(cl_buffer_region){0, 64}, NULL); // error: sub-buffer-region
    clCreateSubBuffer(whole, CL_MEM_READ_WRITE, region, &(cl_buffer_region){0, 64}, NULL); // error: create-flags
    clCreateImage(gpu->context, CL_MEM_READ_WRITE, &rgba, &view, NULL, NULL); // error: create-flags
    clCreateSubBuffer(whole, 0, region, &(cl_buffer_region){0, 2048}, NULL); // error: sub-buffer-region
    clCreateSubBuffer(whole, 0, region, &(cl_buffer_region){0, 0}, NULL); // error: sub-buffer-region
    clCreateImage2D(gpu->context, 0, &(cl_image_format){CL_FLOAT, CL_RGBA}, 8, 8, 0, NULL, NULL); // error: image-format
    clCreateImage(gpu->context, 0, &rgba, &empty, NULL, NULL); // error: image-format
    clCreateImage2D(gpu->context, 0, &rgba, 0, 8, 0, NULL, NULL); // error: image-format
    clSVMAlloc(gpu->context, CL_MEM_READ_WRITE, 0, 0); // error: transfer-size
    clSVMAlloc(gpu->context, CL_MEM_READ_WRITE | CL_MEM_READ_ONLY, 64, 0); // error: create-flags
}

void kinds(Gpu *gpu)
{
    cl_mem buffer = bytes(gpu, 4096), flat = image(gpu, CL_MEM_OBJECT_IMAGE2D, &rgba);
    size_t pitch;
    clEnqueueMapImage(gpu->queue, bytes(gpu, 64), CL_TRUE, CL_MAP_READ, zero, square, &pitch, NULL, NO_EVENTS, NULL); // error: handle-cast
    clEnqueueCopyImageToBuffer(gpu->queue, flat, flat, zero, square, 0, NO_EVENTS); // error: handle-cast
    clEnqueueCopyBufferToImage(gpu->queue, buffer, buffer, 0, zero, square, NO_EVENTS); // error: handle-cast
    clEnqueueReadBuffer(gpu->queue, flat, CL_TRUE, 0, 16, host, NO_EVENTS); // error: handle-cast
    clEnqueueWriteBuffer(gpu->queue, flat, CL_TRUE, 0, 16, host, NO_EVENTS); // error: handle-cast
    clEnqueueMapBuffer(gpu->queue, image(gpu, CL_MEM_OBJECT_IMAGE2D, &rgba), CL_TRUE, CL_MAP_READ, 0, 16, NO_EVENTS, NULL); // error: handle-cast
    clEnqueueReadImage(gpu->queue, buffer, CL_TRUE, zero, square, 0, 0, host, NO_EVENTS); // error: handle-cast
    clEnqueueWriteImage(gpu->queue, buffer, CL_TRUE, zero, square, 0, 0, host, NO_EVENTS); // error: handle-cast
}

void transfers(Gpu *gpu)
{
    cl_mem buffer = bytes(gpu, 256), hidden = clCreateBuffer(gpu->context, CL_MEM_HOST_NO_ACCESS, 64, NULL, NULL);
    cl_mem flat = image(gpu, CL_MEM_OBJECT_IMAGE2D, &rgba);
    size_t wide[3] = {16, 4, 1};
    clEnqueueReadBuffer(gpu->queue, buffer, CL_TRUE, 128, 256, host, NO_EVENTS); // error: transfer-size
    clEnqueueReadBufferRect(gpu->queue, buffer, CL_TRUE, zero, zero, zero, 0, 0, 0, 0, host, NO_EVENTS); // error: transfer-size
    clEnqueueFillBuffer(gpu->queue, buffer, host, 3, 0, 63, NO_EVENTS); // error: transfer-size
    clEnqueueFillBuffer(gpu->queue, buffer, host, 4, 0, 63, NO_EVENTS); // error: transfer-size
    clEnqueueWriteBuffer(gpu->queue, hidden, CL_TRUE, 0, 64, host, NO_EVENTS); // warning: access-flags
    clEnqueueReadImage(gpu->queue, flat, CL_TRUE, zero, wide, 0, 0, host, NO_EVENTS); // error: image-format
    clEnqueueReadImage(gpu->queue, flat, CL_TRUE, zero, cube, 0, 0, host, NO_EVENTS); // error: image-format
    clEnqueueReadImage(gpu->queue, flat, CL_TRUE, zero, square, 4, 0, host, NO_EVENTS); // error: image-format
}

void maps(Gpu *gpu)
{
    cl_mem a = bytes(gpu, 256), b = bytes(gpu, 256), c = bytes(gpu, 256);
    clEnqueueMapBuffer(gpu->queue, a, CL_TRUE, CL_MAP_READ, 0, 0, NO_EVENTS, NULL); // error: transfer-size
    clEnqueueMapBuffer(gpu->queue, b, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION, 0, 64, NO_EVENTS, NULL); // error: create-flags
    clEnqueueMapBuffer(gpu->queue, b, CL_TRUE, CL_MAP_WRITE, 0, 64, NO_EVENTS, NULL); // warning: map-protocol
    clEnqueueUnmapMemObject(gpu->queue, c, host, NO_EVENTS); // warning: map-protocol
}

void programs(Gpu *gpu)
{
    const char *broken = "kernel void k() { missing; }";
    cl_program program = built(gpu);
    cl_kernel kernel = clCreateKernel(program, "one", NULL);
    clCreateProgramWithSource(gpu->context, 0, &broken, NULL, NULL); // warning: source-text
    clCreateKernel(program, NULL, NULL); // error: kernel-name
    clCreateKernel(program, "three", NULL); // error: kernel-name
    clBuildProgram(program, 0, NULL, "", NULL, NULL); // error: kernel-build
    clBuildProgram(unbuilt(gpu), 0, NULL, "-D=1", NULL, NULL); // error: kernel-build
    clCompileProgram(unbuilt(gpu), 0, NULL, "-D=1", 0, NULL, NULL, NULL, NULL); // error: kernel-build
    clBuildProgram(clCreateProgramWithSource(gpu->context, 1, &broken, NULL, NULL), 0, NULL, "", NULL, NULL); // error: kernel-build
    clCompileProgram(clCreateProgramWithSource(gpu->context, 1, &broken, NULL, NULL), 0, NULL, "", 0, NULL, NULL, NULL, NULL); // error: kernel-build
    clCreateKernel(unbuilt(gpu), "one", NULL); // error: kernel-build
}

void arguments(Gpu *gpu)
{
    const char *source = "kernel void k(int n, local int *l, local int *m, global int *g, sampler_t s, write_only image2d_t i) {}";
    cl_program program = clCreateProgramWithSource(gpu->context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, "", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    cl_sampler sampler = clCreateSampler(gpu->context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR, NULL);
    cl_mem buffer = bytes(gpu, 64), fixed = clCreateImage2D(gpu->context, CL_MEM_READ_ONLY, &rgba, 8, 8, 0, NULL, NULL);
    short half = 1;
    clSetKernelArg(kernel, 9, sizeof half, &half); // error: arg-index
    clSetKernelArg(kernel, 0, sizeof half, &half); // error: arg-size
    clSetKernelArg(kernel, 1, 0, NULL); // error: arg-local
    clSetKernelArg(kernel, 2, 64, host); // error: arg-local
    clSetKernelArg(kernel, 3, sizeof sampler, &sampler); // error: arg-type
    clSetKernelArg(kernel, 4, sizeof buffer, &buffer); // error: arg-type
    clSetKernelArg(kernel, 5, sizeof fixed, &fixed); // warning: access-flags
}

void launches(Gpu *gpu)
{
    const char *source = "kernel void k(int n) {} kernel void any() {}\n"
                         "kernel __attribute__((reqd_work_group_size(8, 1, 1))) void eight() {}";
    cl_program program = clCreateProgramWithSource(gpu->context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, "", NULL, NULL);
    cl_kernel any = clCreateKernel(program, "any", NULL), eight = clCreateKernel(program, "eight", NULL);
    size_t global = 64, odd = 48, four = 4;
    clEnqueueNDRangeKernel(gpu->queue, clCreateKernel(program, "k", NULL), 1, NULL, &global, NULL, NO_EVENTS); // error: arg-unset
    clEnqueueNDRangeKernel(gpu->queue, any, 0, NULL, &global, NULL, NO_EVENTS); // error: work-size
    clEnqueueNDRangeKernel(gpu->queue, any, 1, NULL, zero, NULL, NO_EVENTS); // warning: work-size
    clEnqueueNDRangeKernel(gpu->queue, any, 1, NULL, &global, &odd, NO_EVENTS); // warning: work-size
    clEnqueueNDRangeKernel(gpu->queue, eight, 1, NULL, &global, &four, NO_EVENTS); // error: work-size
}
