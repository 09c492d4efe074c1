// A binary's source may be known from PyOpenCL's cache, from the driver, or from the program that gave the
// binary earlier in the run. Failing that, the driver may describe each kernel's parameters.
#include "layer/binaries.h"

#include "layer/facts.h"
#include "layer/python.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Atomic bool has_binaries;

// FNV-1a.
static uint64_t hash_of(const unsigned char *bytes, size_t size)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ bytes[i]) * UINT64_C(0x100000001b3);
    return hash;
}

// To be freed. NULL where the driver has none.
static char *source_of(cl_program program)
{
    size_t size = 0;
    driver->clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size);
    char *source = size > 1 ? calloc(size + 1, 1) : NULL;
    if (source)
        driver->clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, source, NULL);
    return source;
}

void binaries_describe_program(Intercepted *call)
{
    cl_program program = (cl_program)call->result;
    has_binaries = true;
    char *cached = python_cached_source(call->caller), *source = cached ? cached : source_of(program);
    if (source)
        facts_log(program, cached ? FACT_SOURCE_TO_BUILD : CL_PROGRAM_SOURCE, 0, source);
    free(source);
    if (call->function->id == API_clCreateProgramWithBinary)
        facts_log(program, FACT_BINARY_TAKEN,
                  hash_of(*(const unsigned char **)*argument(call, ROLE_BINARIES),
                          *(const size_t *)*argument(call, ROLE_BINARY_LENGTHS)),
                  "");
}

void binaries_note_query(Intercepted *call)
{
    cl_program program = (cl_program)*argument(call, ROLE_PROGRAM);
    unsigned char *const *binaries = (unsigned char **)*argument(call, ROLE_INFO_VALUE);
    size_t sizes[FACTS_MAX_DEVICES] = {0}, count = *argument(call, ROLE_INFO_SIZE) / sizeof *binaries;
    if ((cl_uint)*argument(call, ROLE_INFO_NAME) != CL_PROGRAM_BINARIES || !binaries ||
        driver->clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL) != CL_SUCCESS)
        return;
    for (size_t i = 0; i < count && i < COUNT_OF(sizes); i++)
        if (sizes[i] && binaries[i])
            facts_log(program, FACT_BINARY_GIVEN, hash_of(binaries[i], sizes[i]), "");
}

// An older driver has no entry for clGetKernelArgInfo, and the loader would jump through it.
static bool can_describe(cl_kernel kernel)
{
    cl_context context = NULL;
    cl_device_id devices[FACTS_MAX_DEVICES];
    char version[256] = "";
    if (!driver->clGetKernelArgInfo ||
        driver->clGetKernelInfo(kernel, CL_KERNEL_CONTEXT, sizeof context, &context, NULL) != CL_SUCCESS ||
        !facts_devices_of(context, devices))
        return false;
    driver->clGetDeviceInfo(devices[0], CL_DEVICE_VERSION, sizeof version - 1, version, NULL);
    return strncmp(version, "OpenCL 1.2", strlen("OpenCL 1.2")) >= 0;
}

static const char *qualifier_of(cl_uint space, cl_uint access)
{
    if (access != CL_KERNEL_ARG_ACCESS_NONE)
        return access == CL_KERNEL_ARG_ACCESS_READ_ONLY    ? "read_only"
               : access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY ? "write_only"
                                                           : "read_write";
    return space == CL_KERNEL_ARG_ADDRESS_GLOBAL     ? "global"
           : space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? "constant"
           : space == CL_KERNEL_ARG_ADDRESS_LOCAL    ? "local"
                                                     : "";
}

// Writes a line such as "global\tfloat*\tv".
static bool describe_parameter(cl_kernel kernel, cl_uint index, FILE *lines)
{
    cl_uint space = 0, access = CL_KERNEL_ARG_ACCESS_NONE;
    char type[256] = "", name[256] = "";
    if (driver->clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space,
                                   NULL) != CL_SUCCESS)
        return false;
    driver->clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access, NULL);
    driver->clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, sizeof type - 1, type, NULL);
    driver->clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, sizeof name - 1, name, NULL);
    return fprintf(lines, "%s\t%s\t%s\n", qualifier_of(space, access), type, name) > 0;
}

void binaries_describe_kernel(cl_kernel kernel)
{
    cl_uint count = 0, index = 0;
    char *text = NULL;
    size_t size = 0;
    if (!has_binaries || !can_describe(kernel) ||
        driver->clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL) != CL_SUCCESS)
        return;
    FILE *lines = open_memstream(&text, &size);
    if (!lines)
        return;
    while (index < count && describe_parameter(kernel, index, lines))
        index++;
    if (fclose(lines) == 0)
        facts_log(kernel, CL_KERNEL_NUM_ARGS, count, index == count ? text : "");
    free(text);
}
