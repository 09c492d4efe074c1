// scenarios NAME: what a host does around its kernels. The kernels are strings, so their findings are in this file.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static const char *source =
    "__kernel void put(__global int *out, __global const int *at)\n"
    "{\n"
    "    out[at[get_global_id(0)]] = 7; /* the stray store */\n"
    "}\n"
    "__kernel void sum(__global const int *in, __global int *out, int n)\n"
    "{\n"
    "    int total = 0;\n"
    "    for (int i = 0; i < n; i++)\n"
    "        total += in[i]; /* the sum's read */\n"
    "    *out = total;\n"
    "}\n"
    "typedef struct { __global int *values; } Holder;\n"
    "__kernel void follow(__global Holder *holder, int n)\n"
    "{\n"
    "    holder->values[n] = 1; /* the indirect store */\n"
    "}\n";

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;

static cl_mem buffer(size_t count, int *content)
{
    return clCreateBuffer(context, content ? CL_MEM_COPY_HOST_PTR : 0, count * sizeof(int), content, NULL);
}

static cl_kernel kernel_for(const char *name, cl_mem first, cl_mem second)
{
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    clSetKernelArg(kernel, 0, sizeof first, &first);
    clSetKernelArg(kernel, 1, sizeof second, &second);
    return kernel;
}

static cl_int launch(cl_kernel kernel, cl_event *after, cl_event *event)
{
    return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, (size_t[]){1}, NULL, after != NULL, after, event);
}

static void print_first(cl_mem memory)
{
    int value;
    clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL);
    printf("%d\n", value);
}

static size_t binary_of(unsigned char **bytes)
{
    size_t size;
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    *bytes = malloc(size);
    clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, bytes, NULL);
    return size;
}

static void queries(void)
{
    cl_mem out = buffer(4, (int[4]){0});
    cl_kernel kernel = kernel_for("put", out, buffer(1, (int[]){0}));
    cl_event event;
    cl_uint count, type;
    char text[2048];
    launch(kernel, NULL, &event);
    print_first(out);
    clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
    clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof text, text, NULL);
    printf("%u %x %d\n", count, type, strcmp(text, source));
    unsigned char *bytes;
    size_t size = binary_of(&bytes);
    printf("%d\n", memmem(bytes, size, "cldiag_", 7) != NULL);
    printf("%d\n", clEnqueueNDRangeKernel(queue, kernel, 1, NULL, (size_t[]){3}, (size_t[]){2}, 0, NULL, NULL));
}

// The launches cannot end before the host lets them, and there are more than the sanitizer keeps in flight.
static void gated(void)
{
    cl_event gate = clCreateUserEvent(context, NULL), last;
    cl_kernel kernel = kernel_for("put", buffer(4, NULL), buffer(1, (int[]){4}));
    for (int i = 0; i < 300; i++)
        launch(kernel, &gate, &last);
    clSetUserEventStatus(gate, CL_COMPLETE);
    clWaitForEvents(1, &last);
}

// Each of the launches in flight needs a little more shadow than the one before. Prints the peak of memory in MiB.
static void growing(void)
{
    cl_event gate = clCreateUserEvent(context, NULL);
    cl_mem whole = buffer(2 << 20, NULL), at = buffer(1, (int[]){0});
    for (size_t i = 0; i < 100; i++) {
        cl_buffer_region region = {0, (4 << 20) + 128 * i};
        launch(kernel_for("put", clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL), at), &gate, NULL);
    }
    clSetUserEventStatus(gate, CL_COMPLETE);
    clFinish(queue);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%ld\n", usage.ru_maxrss >> 10);
}

static void from_binary(void)
{
    unsigned char *bytes;
    size_t size = binary_of(&bytes);
    program = clCreateProgramWithBinary(context, 1, &device, &size, (const unsigned char **)&bytes, NULL, NULL);
    clBuildProgram(program, 1, &device, NULL, NULL, NULL);
    cl_mem out = buffer(4, (int[4]){0});
    launch(kernel_for("put", out, buffer(1, (int[]){0})), NULL, NULL);
    launch(kernel_for("put", out, buffer(1, (int[]){5})), NULL, NULL);
    print_first(out);
}

// Each way of writing covers a part, and `count` says how far the kernel reads.
static void sum_parts(int count)
{
    int ones[4] = {1, 1, 1, 1};
    cl_mem in = buffer(16, NULL), out = buffer(1, NULL);
    clEnqueueWriteBuffer(queue, in, CL_TRUE, 0, 16, ones, 0, NULL, NULL);
    clEnqueueFillBuffer(queue, in, ones, 4, 16, 8, 0, NULL, NULL);
    clEnqueueCopyBuffer(queue, in, in, 0, 24, 8, 0, NULL, NULL);
    int *mapped = clEnqueueMapBuffer(queue, in, CL_TRUE, CL_MAP_WRITE, 32, 8, 0, NULL, NULL, NULL);
    mapped[0] = mapped[1] = 1;
    clEnqueueUnmapMemObject(queue, in, mapped, 0, NULL, NULL);
    clEnqueueWriteBufferRect(queue, in, CL_TRUE, (size_t[]){0, 5, 0}, (size_t[3]){0}, (size_t[]){8, 2, 1}, 8, 0, 0, 0, ones,
                             0, NULL, NULL);
    launch(kernel_for("put", in, buffer(1, (int[]){14})), NULL, NULL);
    cl_kernel kernel = kernel_for("sum", in, out);
    clSetKernelArg(kernel, 2, sizeof count, &count);
    launch(kernel, NULL, NULL);
    print_first(out);
}

static void svm(void)
{
    int n = 8, *values = clSVMAlloc(context, CL_MEM_READ_WRITE, 8 * sizeof(int), 0);
    int **holder = clSVMAlloc(context, CL_MEM_READ_WRITE, sizeof *holder, 0);
    clEnqueueSVMMemcpy(queue, CL_TRUE, holder, &values, sizeof values, 0, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "follow", NULL);
    clSetKernelArgSVMPointer(kernel, 0, holder);
    clSetKernelArg(kernel, 1, sizeof n, &n);
    clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof values, &values);
    launch(kernel, NULL, NULL);

    // An argument may point into its block, and reach back from there.
    cl_mem back = buffer(1, (int[]){-3});
    kernel = clCreateKernel(program, "put", NULL);
    clSetKernelArgSVMPointer(kernel, 0, values + 3);
    clSetKernelArg(kernel, 1, sizeof back, &back);
    launch(kernel, NULL, NULL);
    clFinish(queue);
}

int main(int argc, char **argv)
{
    cl_platform_id platform;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, NULL, NULL, NULL);

    if (!strcmp(argv[1], "queries"))
        queries();
    if (!strcmp(argv[1], "gated"))
        gated();
    if (!strcmp(argv[1], "growing"))
        growing();
    if (!strcmp(argv[1], "binary"))
        from_binary();
    if (!strcmp(argv[1], "parts"))
        sum_parts(atoi(argv[2]));
    if (!strcmp(argv[1], "svm"))
        svm();
    if (!strcmp(argv[1], "crash")) {
        sum_parts(1);
        *(volatile int *)NULL = 0;
    }
    return 0;
}
