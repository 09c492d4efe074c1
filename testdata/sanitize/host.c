// host FILE [PASSES]: makes the launches that the comments of a kernel file ask for, and prints a hash of each
// buffer after each. With PASSES it prints the shortest time of so many launches too. OPTIONS gives build options.
//
//     // launch: NAME GLOBAL LOCAL ARGUMENT...
//
// Sizes are written as 64 or 64x8, and a local size of - is left to the driver. The arguments:
//     7, 0.5         an int, a float
//     ints:N         0, 1, 2...       floats:N   the same, each plus 0.5
//     random:N:M     ints below M     zeros:N    N zeroed ints
//     new:N          N ints that nothing has written
//     local:N        N ints           null       no buffer
//     same:K         argument K again            part:K:FIRST:N  a sub-buffer of it, in ints
//     image:W:H      of float4
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MAX_ARGUMENTS = 32 };

static cl_context context;
static cl_command_queue queue;

static void check(cl_int status, const char *what)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "%s: error %d\n", what, status);
        exit(3);
    }
}

static cl_uint read_sizes(const char *word, size_t sizes[3])
{
    int count = sscanf(word, "%zux%zux%zu", &sizes[0], &sizes[1], &sizes[2]);
    return count > 0 ? count : 0;
}

static cl_mem make_memory(const char *kind, const size_t *n, const cl_mem *earlier)
{
    cl_int status = CL_SUCCESS;
    cl_mem memory = NULL;
    if (!strcmp(kind, "same")) {
        status = clRetainMemObject(memory = earlier[n[0]]);
    } else if (!strcmp(kind, "part")) {
        cl_buffer_region region = {4 * n[1], 4 * n[2]};
        memory = clCreateSubBuffer(earlier[n[0]], 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    } else if (!strcmp(kind, "new")) {
        memory = clCreateBuffer(context, 0, 4 * n[0], NULL, &status);
    } else if (strcmp(kind, "null")) {
        union { int i; float f; } *data = calloc(kind[1] == 'm' ? 4 * n[0] * n[1] : n[0], 4);
        for (size_t i = 0; i < n[0]; i++) {
            if (!strcmp(kind, "floats"))
                data[i].f = i % 1000 + 0.5f;
            else if (!strcmp(kind, "ints") || !strcmp(kind, "random"))
                data[i].i = kind[0] == 'i' ? (int)i : (int)((i * 2654435761u >> 7) % n[1]);
        }
        cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, n[0], n[1]};
        if (!strcmp(kind, "image"))
            memory = clCreateImage(context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_RGBA, CL_FLOAT}, &shape, data, &status);
        else
            memory = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4 * n[0], data, &status);
        free(data);
    }
    check(status, kind);
    return memory;
}

static void set_argument(cl_kernel kernel, cl_uint index, const char *word, cl_mem *memory)
{
    char kind[16];
    size_t n[3] = {0};
    if (sscanf(word, "%15[a-z]:%zu:%zu:%zu", kind, &n[0], &n[1], &n[2]) < 1) {
        float real = atof(word);
        int whole = atoi(word);
        check(clSetKernelArg(kernel, index, 4, strchr(word, '.') ? (void *)&real : (void *)&whole), word);
    } else if (!strcmp(kind, "local")) {
        check(clSetKernelArg(kernel, index, 4 * n[0], NULL), word);
    } else {
        memory[index] = make_memory(kind, n, memory);
        check(clSetKernelArg(kernel, index, sizeof(cl_mem), &memory[index]), word);
    }
}

static void print_hash(cl_mem memory)
{
    cl_mem_object_type type;
    size_t size;
    clGetMemObjectInfo(memory, CL_MEM_TYPE, sizeof type, &type, NULL);
    clGetMemObjectInfo(memory, CL_MEM_SIZE, sizeof size, &size, NULL);
    if (type != CL_MEM_OBJECT_BUFFER)
        return;
    uint32_t *words = malloc(size), hash = 0;
    check(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, size, words, 0, NULL, NULL), "read");
    for (size_t i = 0; i < size / 4; i++)
        hash = (hash ^ words[i]) * 16777619 + (hash >> 13);
    printf(" %08x", hash);
    free(words);
}

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

static void launch(cl_program program, char *line, int passes)
{
    cl_int status;
    const char *name = strtok(line, " \r");
    cl_kernel kernel = clCreateKernel(program, name, &status);
    check(status, name);
    size_t global[3], local[3];
    cl_uint dimensions = read_sizes(strtok(NULL, " \r"), global), has_local = read_sizes(strtok(NULL, " \r"), local);
    cl_mem memory[MAX_ARGUMENTS] = {0};
    cl_uint count = 0;
    for (const char *word; (word = strtok(NULL, " \r")); count++)
        set_argument(kernel, count, word, memory);

    double shortest = 1e9;
    for (int pass = 0; pass < (passes ? passes : 1); pass++) {
        double start = seconds();
        check(clEnqueueNDRangeKernel(queue, kernel, dimensions, NULL, global, has_local ? local : NULL, 0, NULL, NULL), name);
        check(clFinish(queue), name);
        double taken = seconds() - start;
        shortest = taken < shortest ? taken : shortest;
    }
    printf("%s", name);
    if (passes)
        printf(" %.9f", shortest);
    for (cl_uint i = 0; i < count; i++) {
        if (memory[i]) {
            print_hash(memory[i]);
            clReleaseMemObject(memory[i]);
        }
    }
    printf("\n");
    fflush(stdout);
    clReleaseKernel(kernel);
}

int main(int argc, char **argv)
{
    static char source[1 << 20];
    FILE *file = argc > 1 ? fopen(argv[1], "rb") : NULL;
    check(!file || !fread(source, 1, sizeof source - 1, file), "the kernel file");
    fclose(file);

    cl_int status;
    cl_platform_id platform;
    cl_device_id device;
    check(clGetPlatformIDs(1, &platform, NULL), "platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "device");
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "context");
    queue = clCreateCommandQueue(context, device, 0, &status);
    check(status, "queue");
    cl_program program = clCreateProgramWithSource(context, 1, (const char *[]){source}, NULL, &status);
    check(status, "program");
    static char log[1 << 16];
    status = clBuildProgram(program, 1, &device, getenv("OPTIONS"), NULL, NULL);
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    check(status, log);

    for (const char *at = source; (at = strstr(at, "// launch: ")); at++) {
        char line[512];
        sscanf(at, "// launch: %511[^\n]", line);
        launch(program, line, argc > 2 ? atoi(argv[2]) : 0);
    }
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
