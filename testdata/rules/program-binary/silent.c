// cllint-disable-file leak
#include "harness.h"

static char *read_file(const char *path, const char *mode, size_t *length)
{
    char *bytes = calloc(1 << 20, 1);
    *length = fread(bytes, 1, (1 << 20) - 1, fopen(path, mode));
    return bytes;
}

cl_program load(Gpu *gpu)
{
    size_t length;
    const unsigned char *binary = (unsigned char *)read_file("kernels.bin", "rb", &length);
    return clCreateProgramWithBinary(gpu->context, 1, &gpu->device, &length, &binary, NULL, NULL);
}

cl_program load_text(Gpu *gpu)
{
    char *text = calloc(1 << 20, 1);
    fread(text, 1, 1 << 19, fopen("kernels.ptx", "r"));
    size_t length = strlen(text);
    return clCreateProgramWithBinary(gpu->context, 1, &gpu->device, &length, (const unsigned char **)&text, NULL, NULL);
}

void save(cl_program program, size_t length, const char *note)
{
    unsigned char *binary = malloc(length);
    check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    FILE *file = fopen("kernels.log", "w");
    fwrite(note, 1, strlen(note), file);
    file = fopen("kernels.bin", "wb");
    fwrite(binary, 1, length, file);
}

void build_for_each(cl_platform_id platform, const char *source)
{
    cl_device_id devices[2];
    cl_uint count;
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, devices, &count));
    if (count < 2)
        return;
    cl_context context = clCreateContext(NULL, 2, devices, NULL, NULL, NULL);
    cl_command_queue second = clCreateCommandQueue(context, devices[1], 0, NULL);
    cl_program each = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    cl_program all = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    for (int i = 1; i >= 0; i--)
        check(clBuildProgram(each, 1, &devices[i], "", NULL, NULL));
    check(clBuildProgram(all, 0, NULL, "", NULL, NULL));
    check(LAUNCH(second, clCreateKernel(each, "k", NULL)));
    check(LAUNCH(second, clCreateKernel(all, "k", NULL)));
}

void windows_has_its_own_way(cl_program program, size_t size)
{
    char *binary = malloc(size);
    check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
#ifndef _WIN32
    FILE *file = fopen("kernels.bin", "w");
#else
    FILE *file = fopen("kernels.bin", "wb");
#endif
    fwrite(binary, 1, size, file);
}
