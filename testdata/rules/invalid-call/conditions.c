// Meets each condition that the rule checks by itself. Some of these functions are also run on a driver.
// cllint-disable-file leak, event-leak
#include "objects.h"

void null_handles(Gpu *gpu)
{
    cl_uint count;
    cl_mem buffer = bytes(gpu, 256);
    clGetDeviceInfo(NULL, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof count, &count, NULL); // error: invalid-call
    clCreateUserEvent(NULL, NULL); // error: invalid-call
    clFlush(NULL); // error: invalid-call
    clRetainMemObject(NULL); // error: invalid-call
    clEnqueueCopyBuffer(gpu->queue, NULL, buffer, 0, 0, 16, NO_EVENTS); // error: invalid-call
    clEnqueueCopyBuffer(gpu->queue, buffer, NULL, 0, 0, 16, NO_EVENTS); // error: invalid-call
    clRetainSampler(NULL); // error: invalid-call
    clRetainProgram(NULL); // error: invalid-call
    clRetainKernel(NULL); // error: invalid-call
    clRetainEvent(NULL); // error: invalid-call
    clSVMAlloc(NULL, CL_MEM_READ_WRITE, 64, 0); // error: invalid-call
}

void null_in_lists(Gpu *gpu)
{
    clCreateContext(NULL, 1, &(cl_device_id){NULL}, NULL, NULL, NULL); // error: invalid-call
    clEnqueueMigrateMemObjects(gpu->queue, 1, &(cl_mem){NULL}, 0, NO_EVENTS); // error: invalid-call
    clLinkProgram(gpu->context, 0, NULL, "", 1, &(cl_program){NULL}, NULL, NULL, NULL); // error: invalid-call
}

void listings(Gpu *gpu)
{
    cl_device_id device;
    cl_uint count;
    clGetDeviceIDs(gpu->platform, CL_DEVICE_TYPE_ALL, 0, &device, &count); // error: invalid-call
    clGetDeviceIDs(gpu->platform, CL_DEVICE_TYPE_ALL, 1, NULL, NULL); // error: invalid-call
}

void queries(Gpu *gpu)
{
    cl_uint count;
    size_t size;
    clGetDeviceIDs(gpu->platform, CL_DEVICE_TYPE, 0, NULL, &count); // error: invalid-call
    clGetDeviceInfo(gpu->device, CL_PLATFORM_NAME, 0, NULL, &size); // error: invalid-call
    clGetHostTimer(gpu->device, NULL); // error: invalid-call
    clCreateSubDevices(gpu->device, NULL, 0, NULL, &count); // error: invalid-call
    clGetSupportedImageFormats(gpu->context, CL_MEM_READ_ONLY, CL_MEM_OBJECT_BUFFER, 0, NULL, &count); // error: invalid-call
}

void contexts(Gpu *gpu)
{
    cl_context_properties platform = (cl_context_properties)gpu->platform;
    cl_context_properties twice[] = {CL_CONTEXT_PLATFORM, platform, CL_CONTEXT_PLATFORM, platform, 0};
    cl_context_properties foreign[] = {CL_QUEUE_PROPERTIES, 0, 0};
    clCreateContext(NULL, 1, &gpu->device, NULL, host, NULL); // error: invalid-call
    clCreateContext(twice, 1, &gpu->device, NULL, NULL, NULL); // error: invalid-call
    clCreateContext(foreign, 1, &gpu->device, NULL, NULL, NULL); // error: invalid-call
    clCreateContext(NULL, 1, NULL, NULL, NULL, NULL); // error: invalid-call
    clCreateContext(NULL, 0, &gpu->device, NULL, NULL, NULL); // error: invalid-call
    clSetMemObjectDestructorCallback(bytes(gpu, 16), NULL, NULL); // error: invalid-call
}

void queues(Gpu *gpu)
{
    cl_queue_properties in_order[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE, 0};
    cl_queue_properties on_device[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    cl_queue_properties twice[] = {CL_QUEUE_PROPERTIES, 0, CL_QUEUE_PROPERTIES, 0, 0};
    cl_queue_properties foreign[] = {CL_CONTEXT_PLATFORM, 0, 0};
    clCreateCommandQueueWithProperties(gpu->context, gpu->device, in_order, NULL); // error: invalid-call
    clCreateCommandQueueWithProperties(gpu->context, gpu->device, twice, NULL); // error: invalid-call
    clCreateCommandQueueWithProperties(gpu->context, gpu->device, foreign, NULL); // error: invalid-call
    clSetDefaultDeviceCommandQueue(gpu->context, gpu->device, new_queue(gpu, 0)); // error: invalid-call
    cl_command_queue inner = clCreateCommandQueueWithProperties(gpu->context, gpu->device, on_device, NULL);
    clEnqueueBarrierWithWaitList(inner, NO_EVENTS); // error: invalid-call
}

void new_buffers(Gpu *gpu)
{
    cl_mem buffer = bytes(gpu, 1024);
    clCreateBuffer(gpu->context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 64, NULL, NULL); // error: invalid-call
    clCreateSubBuffer(buffer, 0, 0, &(cl_buffer_region){0, 64}, NULL); // error: invalid-call
    clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, NULL, NULL); // error: invalid-call
}

void pipes(Gpu *gpu)
{
    cl_uint count;
    cl_mem pipe = clCreatePipe(gpu->context, 0, 4, 16, NULL, NULL);
    clCreatePipe(gpu->context, CL_MEM_ALLOC_HOST_PTR, 4, 16, NULL, NULL); // error: invalid-call
    clCreatePipe(gpu->context, 0, 4, 16, (cl_pipe_properties[]){0}, NULL); // error: invalid-call
    clCreatePipe(gpu->context, 0, 0, 16, NULL, NULL); // error: invalid-call
    clCreatePipe(gpu->context, 0, 4, 0, NULL, NULL); // error: invalid-call
    clGetPipeInfo(bytes(gpu, 16), CL_PIPE_PACKET_SIZE, sizeof count, &count, NULL); // error: invalid-call
    clEnqueueUnmapMemObject(gpu->queue, pipe, getenv("POINTER"), NO_EVENTS); // error: invalid-call
}

void rectangles(Gpu *gpu)
{
    cl_mem a = bytes(gpu, 4096), b = bytes(gpu, 4096);
    size_t near[3] = {2, 2, 0}, far[3] = {0, 0, 8};
    clEnqueueReadBufferRect(gpu->queue, a, CL_TRUE, zero, zero, NULL, 0, 0, 0, 0, host, NO_EVENTS); // error: invalid-call
    clEnqueueCopyBufferRect(gpu->queue, a, b, NULL, zero, square, 0, 0, 0, 0, NO_EVENTS); // error: invalid-call
    clEnqueueCopyBufferRect(gpu->queue, a, b, zero, NULL, square, 0, 0, 0, 0, NO_EVENTS); // error: invalid-call
    clEnqueueWriteBufferRect(gpu->queue, a, CL_TRUE, zero, zero, square, 0, 0, 0, 0, NULL, NO_EVENTS); // error: invalid-call
    clEnqueueReadBufferRect(gpu->queue, a, CL_TRUE, zero, zero, square, 0, 0, 0, 0, NULL, NO_EVENTS); // error: invalid-call
    clEnqueueCopyBufferRect(gpu->queue, a, b, zero, zero, square, 2, 0, 0, 0, NO_EVENTS); // error: invalid-call
    clEnqueueCopyBufferRect(gpu->queue, a, b, zero, zero, square, 0, 0, 2, 0, NO_EVENTS); // error: invalid-call
    clEnqueueCopyBufferRect(gpu->queue, a, b, zero, zero, cube, 8, 16, 0, 0, NO_EVENTS); // error: invalid-call
    clEnqueueCopyBufferRect(gpu->queue, a, b, zero, zero, cube, 0, 0, 8, 36, NO_EVENTS); // error: invalid-call
    clEnqueueCopyBufferRect(gpu->queue, a, a, zero, far, square, 8, 64, 16, 128, NO_EVENTS); // error: invalid-call
    clEnqueueCopyBufferRect(gpu->queue, a, a, zero, near, square, 16, 0, 16, 0, NO_EVENTS); // error: invalid-call
}

void pitch_in_elements(Gpu *gpu)
{
    size_t width = atoi(getenv("WIDTH")), region[3] = {width * sizeof(float), 2, 1};
    cl_mem matrix = clCreateBuffer(gpu->context, 0, 1 << 20, NULL, NULL);
    clEnqueueWriteBufferRect(gpu->queue, matrix, CL_TRUE, zero, zero, region, width, 0, 0, 0, getenv("DATA"), NO_EVENTS); // error: invalid-call
}

void commands(Gpu *gpu)
{
    cl_mem whole = bytes(gpu, 1024);
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 512}, NULL);
    cl_mem twin = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 512}, NULL);
    clEnqueueCopyBuffer(gpu->queue, part, twin, 0, 16, 64, NO_EVENTS); // error: invalid-call
    clEnqueueFillBuffer(gpu->queue, whole, NULL, 4, 0, 64, NO_EVENTS); // error: invalid-call
    clEnqueueUnmapMemObject(gpu->queue, whole, NULL, NO_EVENTS); // error: invalid-call
    clEnqueueMigrateMemObjects(gpu->queue, 0, &whole, 0, NO_EVENTS); // error: invalid-call
    clEnqueueMigrateMemObjects(gpu->queue, 1, NULL, 0, NO_EVENTS); // error: invalid-call
    clEnqueueMarker(gpu->queue, NULL); // error: invalid-call
}

void native_kernels(Gpu *gpu)
{
    cl_mem buffer = bytes(gpu, 16);
    clEnqueueNativeKernel(gpu->queue, native, host, 0, 0, NULL, NULL, NO_EVENTS); // error: invalid-call
    clEnqueueNativeKernel(gpu->queue, native, host, 8, 1, &buffer, NULL, NO_EVENTS); // error: invalid-call
    clEnqueueNativeKernel(gpu->queue, native, host, 8, 0, &buffer, NULL, NO_EVENTS); // error: invalid-call
}

void new_images(Gpu *gpu)
{
    cl_mem_object_type flat = CL_MEM_OBJECT_IMAGE2D;
    clCreateImage(gpu->context, 0, NULL, &(cl_image_desc){flat, 8, 8}, NULL, NULL); // error: invalid-call
    clCreateImage(gpu->context, 0, &rgba, NULL, NULL, NULL); // error: invalid-call
    clCreateImage(gpu->context, 0, &rgba, &(cl_image_desc){.image_width = 8, .image_height = 8}, NULL, NULL); // error: invalid-call
    clCreateImage(gpu->context, 0, &rgba, &(cl_image_desc){CL_MEM_OBJECT_IMAGE2D_ARRAY, 8, 8}, NULL, NULL); // error: invalid-call
    clCreateImage(gpu->context, 0, &rgba, &(cl_image_desc){CL_MEM_OBJECT_IMAGE1D_BUFFER, 8}, NULL, NULL); // error: invalid-call
    clCreateImage(gpu->context, CL_MEM_COPY_HOST_PTR, &rgba, &(cl_image_desc){CL_MEM_OBJECT_IMAGE3D, 8, 8, 2, 0, 32, 64}, host, NULL); // error: invalid-call
    cl_image_desc on_buffer = {CL_MEM_OBJECT_IMAGE1D_BUFFER, 64};
    on_buffer.buffer = bytes(gpu, 64);
    clCreateImage(gpu->context, 0, &rgba, &on_buffer, NULL, NULL); // error: invalid-call
    clCreateImage3D(gpu->context, 0, &rgba, 8, 8, 1, 0, 0, NULL, NULL); // error: invalid-call
    clCreateImage3D(gpu->context, 0, &rgba, 8, 8, 2, 0, 256, NULL, NULL); // error: invalid-call
}

void images(Gpu *gpu)
{
    cl_mem flat = image(gpu, CL_MEM_OBJECT_IMAGE2D, &rgba), deep = image(gpu, CL_MEM_OBJECT_IMAGE3D, &rgba);
    cl_mem floats = image(gpu, CL_MEM_OBJECT_IMAGE2D, &(cl_image_format){CL_RGBA, CL_FLOAT});
    cl_image_desc desc = {CL_MEM_OBJECT_IMAGE1D_BUFFER, 16};
    cl_mem buffer = bytes(gpu, 256);
    desc.buffer = buffer;
    cl_mem view = clCreateImage(gpu->context, 0, &rgba, &desc, NULL, NULL);
    size_t near[3] = {2, 2, 0}, line[3] = {4, 1, 1}, pitch;
    clEnqueueReadImage(gpu->queue, flat, CL_TRUE, zero, square, 16, 64, host, NO_EVENTS); // error: invalid-call
    clEnqueueReadImage(gpu->queue, deep, CL_TRUE, zero, cube, 16, 32, host, NO_EVENTS); // error: invalid-call
    clEnqueueCopyImage(gpu->queue, flat, floats, zero, zero, square, NO_EVENTS); // error: invalid-call
    clEnqueueCopyImage(gpu->queue, flat, flat, zero, near, square, NO_EVENTS); // error: invalid-call
    clEnqueueCopyImageToBuffer(gpu->queue, view, buffer, zero, line, 128, NO_EVENTS); // error: invalid-call
    clEnqueueCopyImageToBuffer(gpu->queue, floats, buffer, zero, square, 16, NO_EVENTS); // error: invalid-call
    clEnqueueMapImage(gpu->queue, flat, CL_TRUE, CL_MAP_READ, NULL, square, &pitch, NULL, NO_EVENTS, NULL); // error: invalid-call
    clEnqueueMapImage(gpu->queue, flat, CL_TRUE, CL_MAP_READ, zero, square, NULL, NULL, NO_EVENTS, NULL); // error: invalid-call
    clEnqueueMapImage(gpu->queue, deep, CL_TRUE, CL_MAP_READ, zero, cube, &pitch, NULL, NO_EVENTS, NULL); // error: invalid-call
    clGetImageInfo(buffer, CL_IMAGE_WIDTH, sizeof pitch, &pitch, NULL); // error: invalid-call
}

void svm(Gpu *gpu)
{
    char *shared = clSVMAlloc(gpu->context, CL_MEM_READ_WRITE, 256, 0);
    int pattern = 0;
    clSVMAlloc(gpu->context, CL_MEM_READ_WRITE, 256, 3); // error: invalid-call
    clSVMAlloc(gpu->context, CL_MEM_SVM_ATOMICS, 256, 0); // error: invalid-call
    clSVMAlloc(gpu->context, CL_MEM_ALLOC_HOST_PTR, 256, 0); // error: invalid-call
    clEnqueueSVMMemcpy(gpu->queue, CL_TRUE, shared, shared + 8, 64, NO_EVENTS); // error: invalid-call
    clEnqueueSVMFree(gpu->queue, 1, NULL, NULL, NULL, NO_EVENTS); // error: invalid-call
    clEnqueueSVMFree(gpu->queue, 0, (void **)&shared, NULL, NULL, NO_EVENTS); // error: invalid-call
    clEnqueueSVMUnmap(gpu->queue, NULL, NO_EVENTS); // error: invalid-call
    clEnqueueSVMMemFill(gpu->queue, shared + 2, &pattern, sizeof pattern, 64, NO_EVENTS); // error: invalid-call
    clEnqueueSVMMigrateMem(gpu->queue, 1, (const void **)&shared, &(size_t){512}, 0, NO_EVENTS); // error: invalid-call
}

void samplers(Gpu *gpu)
{
    cl_sampler_properties mixed[] = {CL_SAMPLER_FILTER_MODE, CL_ADDRESS_CLAMP, 0};
    clCreateSampler(gpu->context, CL_FALSE, CL_FILTER_LINEAR, CL_ADDRESS_CLAMP, NULL); // error: invalid-call
    clCreateSampler(gpu->context, CL_FALSE, CL_ADDRESS_CLAMP, 0x10, NULL); // error: invalid-call
    clCreateSampler(gpu->context, CL_ADDRESS_NONE, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR, NULL); // error: invalid-call
    clCreateSampler(gpu->context, CL_FALSE, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR, NULL); // error: invalid-call
    clCreateSamplerWithProperties(gpu->context, mixed, NULL); // error: invalid-call
}

void new_programs(Gpu *gpu)
{
    const char *none = NULL;
    const unsigned char *binary = (const unsigned char *)host;
    clCreateProgramWithBuiltInKernels(gpu->context, 1, &gpu->device, NULL, NULL); // error: invalid-call
    clCreateProgramWithSource(gpu->context, 1, &none, NULL, NULL); // error: invalid-call
    clCreateProgramWithIL(gpu->context, NULL, 16, NULL); // error: invalid-call
    clCreateProgramWithIL(gpu->context, host, 0, NULL); // error: invalid-call
    clCreateProgramWithBinary(gpu->context, 1, &gpu->device, &(size_t){0}, &binary, NULL, NULL); // error: invalid-call
    clCreateProgramWithBinary(gpu->context, 1, &gpu->device, &(size_t){16}, NULL, NULL, NULL); // error: invalid-call
}

void builds(Gpu *gpu)
{
    cl_program program = unbuilt(gpu), header = unbuilt(gpu);
    size_t count;
    clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, sizeof count, &count, NULL); // error: invalid-call
    clSetProgramSpecializationConstant(program, 1, sizeof count, &count); // error: invalid-call
    clLinkProgram(gpu->context, 0, NULL, "", 1, &program, NULL, NULL, NULL); // error: invalid-call
    clLinkProgram(gpu->context, 0, NULL, "", 1, NULL, NULL, NULL, NULL); // error: invalid-call
    clLinkProgram(gpu->context, 0, NULL, "", 0, NULL, NULL, NULL, NULL); // error: invalid-call
    clBuildProgram(program, 1, NULL, "", NULL, NULL); // error: invalid-call
    clBuildProgram(program, 0, &gpu->device, "", NULL, NULL); // error: invalid-call
    clCompileProgram(program, 0, NULL, "", 0, &header, NULL, NULL, NULL); // error: invalid-call
    clCompileProgram(program, 0, NULL, "", 1, &header, NULL, NULL, NULL); // error: invalid-call
}

void linked_programs(Gpu *gpu)
{
    cl_program object = unbuilt(gpu);
    clCompileProgram(object, 0, NULL, "", 0, NULL, NULL, NULL, NULL);
    cl_program linked = clLinkProgram(gpu->context, 0, NULL, "", 1, &object, NULL, NULL, NULL);
    clBuildProgram(linked, 0, NULL, "", NULL, NULL); // error: invalid-call
    clCompileProgram(linked, 0, NULL, "", 0, NULL, NULL, NULL, NULL); // error: invalid-call
}

void kernels(Gpu *gpu)
{
    cl_program program = built(gpu);
    cl_kernel kernel = clCreateKernel(program, "one", NULL), only;
    size_t sizes[3];
    clSetKernelArgSVMPointer(kernel, 0, clSVMAlloc(gpu->context, 0, 64, 0)); // error: invalid-call
    clCreateKernelsInProgram(program, 1, &only, NULL); // error: invalid-call
    clGetKernelArgInfo(kernel, 1, CL_KERNEL_ARG_NAME, 0, NULL, sizes); // error: invalid-call
    clSetKernelExecInfo(kernel, CL_KERNEL_NUM_ARGS, 8, host); // error: invalid-call
    clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, 8, NULL); // error: invalid-call
    clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, 1, host); // error: invalid-call
}

void work_groups(Gpu *gpu)
{
    cl_device_id devices[2];
    size_t sizes[3];
    clGetDeviceIDs(gpu->platform, CL_DEVICE_TYPE_ALL, 2, devices, NULL);
    Gpu both = {.context = clCreateContext(NULL, 2, devices, NULL, NULL, NULL)};
    cl_kernel kernel = clCreateKernel(built(&both), "one", NULL);
    clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_WORK_GROUP_SIZE, sizeof *sizes, sizes, NULL); // error: invalid-call
    clGetKernelWorkGroupInfo(kernel, devices[0], CL_KERNEL_GLOBAL_WORK_SIZE, sizeof sizes, sizes, NULL); // error: invalid-call
}

void events(Gpu *gpu)
{
    cl_event user = clCreateUserEvent(gpu->context, NULL), other = clCreateUserEvent(gpu->context, NULL), marker;
    clEnqueueMarkerWithWaitList(gpu->queue, 0, NULL, &marker);
    clSetUserEventStatus(user, CL_COMPLETE);
    clSetUserEventStatus(user, CL_COMPLETE); // error: invalid-call
    clSetUserEventStatus(marker, CL_COMPLETE); // error: invalid-call
    clSetUserEventStatus(other, CL_RUNNING); // error: invalid-call
    clSetEventCallback(marker, CL_QUEUED, on_event, NULL); // error: invalid-call
}
