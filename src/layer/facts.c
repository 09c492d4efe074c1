// Asks the driver about devices, kernels and failures, and logs its answers. Only OpenCL 1.0 functions are
// called, and only on objects that the driver has just vouched for.
#include "layer/facts.h"

#include "layer/binaries.h"
#include "layer/log.h"
#include "layer/notes.h"

#include <stdlib.h>
#include <string.h>

static const cl_device_info device_numbers[] = {
    CL_DEVICE_TYPE,
    CL_DEVICE_MAX_WORK_GROUP_SIZE,
    CL_DEVICE_LOCAL_MEM_SIZE,
    CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE,
    CL_DEVICE_MAX_MEM_ALLOC_SIZE,
    CL_DEVICE_MEM_BASE_ADDR_ALIGN,
    CL_DEVICE_HOST_UNIFIED_MEMORY,
};

void facts_log(const void *handle, cl_uint name, uint64_t number, const char *text)
{
    if (!log_lock())
        return;
    log_begin(RECORD_FACT);
    log_number((Word)handle);
    log_number(name);
    log_number(number);
    log_text(text, strnlen(text, TRACE_MAX_TEXT));
    log_end();
    log_unlock();
}

// `query` is clGetDeviceInfo or one of its like.
static void log_name(void *query, void *handle, cl_uint name)
{
    cl_int (*ask)(void *, cl_uint, size_t, void *, size_t *) = query;
    char text[1024] = "";
    if (ask(handle, name, sizeof text - 1, text, NULL) == CL_SUCCESS)
        facts_log(handle, name, 0, text);
}

static void describe_device(cl_device_id device)
{
    log_name(driver->clGetDeviceInfo, device, CL_DEVICE_NAME);
    log_name(driver->clGetDeviceInfo, device, CL_DEVICE_VERSION);
    cl_platform_id platform = NULL;
    if (driver->clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL) == CL_SUCCESS) {
        log_name(driver->clGetPlatformInfo, platform, CL_PLATFORM_VERSION);
        facts_log(device, CL_DEVICE_PLATFORM, (Word)platform, "");
    }
    for (size_t i = 0; i < COUNT_OF(device_numbers); i++) {
        uint64_t number = 0;
        if (driver->clGetDeviceInfo(device, device_numbers[i], sizeof number, &number, NULL) == CL_SUCCESS)
            facts_log(device, device_numbers[i], number, "");
    }
    size_t sizes[8] = {0};
    if (driver->clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sizes, sizes, NULL) == 0)
        for (int i = 0; i < 3; i++)
            facts_log(device, FACT_ITEM_SIZE_X + i, sizes[i], "");
}

size_t facts_devices_of(cl_context context, cl_device_id devices[FACTS_MAX_DEVICES])
{
    size_t size = 0;
    if (driver->clGetContextInfo(context, CL_CONTEXT_DEVICES, FACTS_MAX_DEVICES * sizeof *devices, devices,
                                 &size) != CL_SUCCESS)
        return 0;
    return size / sizeof *devices;
}

static void describe_context(cl_context context)
{
    cl_device_id devices[FACTS_MAX_DEVICES];
    size_t count = facts_devices_of(context, devices);
    for (size_t i = 0; i < count; i++) {
        describe_device(devices[i]);
        facts_log(context, CL_CONTEXT_DEVICES, (Word)devices[i], "");
    }
}

static void name_kernel(void *kernel)
{
    log_name(driver->clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
    binaries_describe_kernel(kernel);
}

static void describe_listed(Intercepted *call, ApiRole role)
{
    void *const *handles = (void *const *)*argument(call, role);
    cl_uint room = *argument(call, ROLE_COUNT);
    for (cl_uint i = 0; handles && i < room && i < *(const cl_uint *)*argument(call, ROLE_COUNT_OUT); i++) {
        if (role == ROLE_DEVICES_OUT)
            describe_device(handles[i]);
        else if (role == ROLE_KERNELS_OUT)
            name_kernel(handles[i]);
        else
            log_name(driver->clGetPlatformInfo, handles[i], CL_PLATFORM_VERSION);
    }
}

// False where this device has not failed, or has nothing to say.
static bool log_build_log_of(cl_program program, cl_device_id device)
{
    cl_build_status status = CL_BUILD_ERROR;
    size_t size = 0;
    driver->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status, NULL);
    driver->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    if (status != CL_BUILD_ERROR || size <= 1)
        return false;
    char *text = calloc(size + 1, 1);
    if (text && driver->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, text, NULL) == 0)
        facts_log(program, CL_PROGRAM_BUILD_LOG, 0, text);
    free(text);
    return true;
}

// The program may have been built for only some of its devices, or have failed on only one.
static void log_build_log(cl_program program)
{
    cl_device_id devices[FACTS_MAX_DEVICES] = {0};
    driver->clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof devices, devices, NULL);
    for (size_t i = 0; i < COUNT_OF(devices) && devices[i]; i++)
        if (log_build_log_of(program, devices[i]))
            return;
}

// A kernel's own limit may lie below its device's.
static void log_group_limit(cl_command_queue queue, cl_kernel kernel)
{
    cl_device_id device = NULL;
    size_t limit = 0;
    if (driver->clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL) == CL_SUCCESS &&
        driver->clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit,
                                         NULL) == CL_SUCCESS)
        facts_log(kernel, CL_KERNEL_WORK_GROUP_SIZE, limit, "");
}

static void record_after_failure(Intercepted *call)
{
    if (call->function->id == API_clGetPlatformIDs && call->status == CL_PLATFORM_NOT_FOUND_KHR)
        note_missed(
            "whatever the program does with OpenCL, since there is no OpenCL platform. Install a driver: "
            "Debian's pocl-opencl-icd runs on any processor");
    if (call->function->action == ACTION_BUILD &&
        (call->status == CL_BUILD_PROGRAM_FAILURE || call->status == CL_COMPILE_PROGRAM_FAILURE))
        log_build_log((cl_program)*argument(call, ROLE_PROGRAM));
    if (call->function->action == ACTION_LAUNCH && call->status == CL_INVALID_WORK_GROUP_SIZE)
        log_group_limit((cl_command_queue)*argument(call, ROLE_QUEUE),
                        (cl_kernel)*argument(call, ROLE_KERNEL));
}

void facts_record(Intercepted *call)
{
    if (call->status != CL_SUCCESS) {
        record_after_failure(call);
        return;
    }
    switch (call->function->id) {
    case API_clGetPlatformIDs:
        describe_listed(call, ROLE_PLATFORMS_OUT);
        break;
    case API_clGetDeviceIDs:
    case API_clCreateSubDevices:
        describe_listed(call, ROLE_DEVICES_OUT);
        break;
    case API_clCreateKernelsInProgram:
        describe_listed(call, ROLE_KERNELS_OUT);
        break;
    case API_clCreateKernel:
        binaries_describe_kernel((cl_kernel)call->result);
        break;
    case API_clCreateProgramWithBinary:
    case API_clCreateProgramWithIL:
    case API_clCreateProgramWithBuiltInKernels:
        binaries_describe_program(call);
        break;
    case API_clGetProgramInfo:
        binaries_note_query(call);
        break;
    case API_clCreateContext:
    case API_clCreateContextFromType:
        describe_context((cl_context)call->result);
        break;
    default:
        break;
    }
}
