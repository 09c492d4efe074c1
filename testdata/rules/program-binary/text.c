// cllint-disable-file leak
#include "harness.h"

static unsigned char *read_file(const char *path, size_t *length)
{
    FILE *file = fopen(path, "r"); // warning: program-binary
    unsigned char *bytes = malloc(1 << 20);
    *length = fread(bytes, 1, 1 << 20, file);
    fclose(file);
    return bytes;
}

cl_program load(Gpu *gpu)
{
    size_t length;
    const unsigned char *binary = read_file("kernels.bin", &length);
    return clCreateProgramWithBinary(gpu->context, 1, &gpu->device, &length, &binary, NULL, NULL);
}

cl_program load_module(Gpu *gpu, const char *module)
{
    return clCreateProgramWithIL(gpu->context, module, strlen(module), NULL); // warning: program-binary
}

void save(cl_program program, size_t length)
{
    unsigned char *binaries[1] = {malloc(length)};
    check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binaries, binaries, NULL));
    FILE *file = fopen("kernels.log", "w");
    fputs("saved", file);
    file = fopen("kernels.bin", "w"); // warning: program-binary
    fwrite(binaries[0], 1, length, file);
}

void launch_elsewhere(cl_platform_id platform, const char *source)
{
    cl_device_id devices[2];
    cl_uint count;
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, devices, &count));
    if (count < 2)
        return;
    cl_context context = clCreateContext(NULL, 2, devices, NULL, NULL, NULL);
    cl_command_queue second = clCreateCommandQueue(context, devices[1], 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    check(clBuildProgram(program, 1, devices, "", NULL, NULL));
    check(LAUNCH(second, clCreateKernel(program, "k", NULL))); // warning: program-binary
}
