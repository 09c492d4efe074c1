// Calls that come near a condition without meeting it.
// cllint-disable-file leak
#include "objects.h"

void optional_nulls(Gpu *gpu)
{
    cl_kernel kernel = clCreateKernel(built(gpu), "one", NULL);
    cl_uint count;
    size_t size;
    clGetDeviceIDs(NULL, CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU, 0, NULL, &count);
    clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_WORK_GROUP_SIZE, sizeof size, &size, NULL);
    clEnqueueMapImage(gpu->queue, image(gpu, CL_MEM_OBJECT_IMAGE2D, &rgba), CL_TRUE, CL_MAP_READ, zero, square, &size, NULL, NO_EVENTS, NULL);
    clEnqueueSVMFree(gpu->queue, 0, NULL, NULL, host, NO_EVENTS);
    clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, 0, NULL);
    clEnqueueNativeKernel(gpu->queue, native, NULL, 0, 0, NULL, NULL, NO_EVENTS);
}

void vendors(Gpu *gpu)
{
    cl_queue_properties priority[] = {0x1096, 1, CL_QUEUE_PROPERTIES, 1 << 31, 0};
    size_t size;
    clCreateCommandQueueWithProperties(gpu->context, gpu->device, priority, NULL);
    clCreateContext((cl_context_properties[]){0x10000000, 1, 0}, 0, NULL, NULL, NULL, NULL);
#ifdef CL_DEVICE_VENDORS_OWN
    clGetDeviceInfo(gpu->device, CL_DEVICE_VENDORS_OWN, 0, NULL, &size);
#endif
    clGetDeviceInfo(gpu->device, 0x4038, 0, NULL, &size);
    clCreateSampler(gpu->context, CL_FALSE, CL_ADDRESS_CLAMP, 0x40C0, NULL);
    clEnqueueMigrateMemObjects(gpu->queue, 1, &(cl_mem){bytes(gpu, 64)}, 1 << 20, NO_EVENTS);
    clCreatePipe(gpu->context, CL_MEM_HOST_READ_ONLY, 4, 16, (cl_pipe_properties[]){0x4001, 1, 0}, NULL);
}

void neighbours(Gpu *gpu)
{
    cl_mem a = bytes(gpu, 4096), flat = image(gpu, CL_MEM_OBJECT_IMAGE2D, &rgba);
    cl_mem low = clCreateSubBuffer(a, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 512}, NULL);
    cl_mem high = clCreateSubBuffer(a, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){512, 512}, NULL);
    char *shared = clSVMAlloc(gpu->context, CL_MEM_READ_WRITE, 256, 64);
    size_t beside[3] = {4, 0, 0};
    clEnqueueCopyBufferRect(gpu->queue, a, a, zero, beside, square, 16, 0, 16, 64, NO_EVENTS);
    clEnqueueCopyImage(gpu->queue, flat, flat, zero, beside, square, NO_EVENTS);
    clEnqueueCopyBuffer(gpu->queue, low, high, 0, 0, 512, NO_EVENTS);
    clEnqueueCopyImageToBuffer(gpu->queue, flat, low, zero, square, 448, NO_EVENTS);
    clEnqueueSVMMemcpy(gpu->queue, CL_TRUE, shared, shared + 128, 128, NO_EVENTS);
}

void unknown_values(Gpu *gpu)
{
    size_t pitch = atoi(getenv("PITCH"));
    cl_uint count = atoi(getenv("COUNT"));
    clEnqueueReadBufferRect(gpu->queue, bytes(gpu, 4096), CL_TRUE, zero, zero, square, pitch, 0, 0, 0, host, NO_EVENTS);
    clEnqueueReadImage(gpu->queue, image(gpu, CL_MEM_OBJECT_IMAGE2D, &rgba), CL_TRUE, zero, square, 0, pitch, host, NO_EVENTS);
    clBuildProgram(unbuilt(gpu), count, count ? &gpu->device : NULL, "", NULL, NULL);
    clCreateSampler(gpu->context, count > 1, CL_ADDRESS_CLAMP, count ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, NULL);
}

void either_kind(Gpu *gpu)
{
    int is_image = atoi(getenv("IMAGE"));
    cl_mem memory = is_image ? image(gpu, CL_MEM_OBJECT_IMAGE2D, &rgba) : bytes(gpu, 64);
    if (is_image)
        clEnqueueWriteImage(gpu->queue, memory, CL_TRUE, zero, square, 0, 0, host, NO_EVENTS);
    else
        clEnqueueWriteBuffer(gpu->queue, memory, CL_TRUE, 0, 64, host + 64, NO_EVENTS);
}

void on_purpose(Gpu *gpu)
{
    if (clFlush(NULL) != CL_INVALID_COMMAND_QUEUE)
        abort();
    if (clEnqueueMigrateMemObjects(gpu->queue, 0, NULL, 0, NO_EVENTS) != CL_INVALID_VALUE)
        abort();
}
