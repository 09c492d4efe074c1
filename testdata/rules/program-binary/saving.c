#include "harness.h"

static void dump(const char *path, const void *data, size_t size)
{
    FILE *file = fopen(path, "w"); // warning: program-binary
    fwrite(data, 1, size, file);
}

void by_helper(cl_program program, size_t size)
{
    char *bytes = malloc(size), *binaries[1];
    binaries[0] = bytes;
    check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binaries, binaries, NULL));
    dump("kernels.bin", bytes, size);
}

void as_string(cl_program program, size_t size)
{
    char *binary = malloc(size);
    check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    printf("%s", binary);
    fprintf(stderr, "%s", binary);
    FILE *file = fopen("kernels.bin", "wb");
    fprintf(file, "%s", binary);             // warning: program-binary
    fwrite(binary, 1, strlen(binary), file); // warning: program-binary
}
