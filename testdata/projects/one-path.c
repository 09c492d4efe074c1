// A mistake on one path is found where free input decides it, and not where a guess does.
#include "harness.h"

int is_done(void);
void give_up(void);

static void on_an_argument(Gpu *gpu, int n)
{
    cl_mem buffer = new_buffer(gpu, 0, NULL);
    if (n > 1)
        clReleaseMemObject(buffer);
    clReleaseMemObject(buffer); // error: over-release
}

static void on_an_option(Gpu *gpu, int argc, char **argv)
{
    int early = 0;
    for (int i = 1; i < argc; i++)
        if (!strcmp(argv[i], "--early"))
            early = 1;
    cl_mem buffer = new_buffer(gpu, 0, NULL);
    if (early)
        clReleaseMemObject(buffer);
    clReleaseMemObject(buffer); // warning: over-release
}

static void on_a_guess(Gpu *gpu, int n)
{
    cl_mem first = new_buffer(gpu, 0, NULL), second = new_buffer(gpu, 0, NULL), third = new_buffer(gpu, 0, NULL);
    if (is_done())
        clReleaseMemObject(first);
    clReleaseMemObject(first);
    if (n > 3)
        clReleaseMemObject(second);
    if (is_done())
        clReleaseMemObject(second);
    if (n > 5) {
        clReleaseMemObject(third);
        give_up();
    }
    clReleaseMemObject(third);
}

static void on_tied_tests(Gpu *gpu, int n, const char *mode)
{
    cl_mem first = new_buffer(gpu, 0, NULL), second = new_buffer(gpu, 0, NULL);
    if (n % 2 == 0)
        clReleaseMemObject(first);
    if (n & 1)
        clReleaseMemObject(first);
    if (!strcmp(mode, "a"))
        clReleaseMemObject(second);
    if (!strcmp(mode, "b"))
        clReleaseMemObject(second);
    else if (strcmp(mode, "a"))
        clReleaseMemObject(second);
}

static void bounded_by_a_guard(Gpu *gpu, int n, char *data)
{
    cl_mem buffer = clCreateBuffer(gpu->context, 0, 1024, NULL, NULL);
    if (n > 0 && n <= 256)
        clEnqueueWriteBuffer(gpu->queue, buffer, CL_TRUE, 0, n * sizeof(float), data, 0, NULL, NULL);
    if (n > 0 && n <= 257)
        clEnqueueWriteBuffer(gpu->queue, buffer, CL_TRUE, 0, n * sizeof(float), data, 0, NULL, NULL); // warning: transfer-size
    if (n > 256)
        clEnqueueReadBuffer(gpu->queue, buffer, CL_TRUE, 0, n * sizeof(float), data, 0, NULL, NULL); // error: transfer-size
    clReleaseMemObject(buffer);
}

static void in_the_last_pass(Gpu *gpu, size_t rows, char *data)
{
    cl_mem buffer = clCreateBuffer(gpu->context, 0, rows * 32, NULL, NULL);
    for (size_t row = 0; row < rows; row++)
        clEnqueueWriteBuffer(gpu->queue, buffer, CL_TRUE, row * 32, 32, data, 0, NULL, NULL);
    for (size_t row = 0; row <= rows; row++)
        clEnqueueReadBuffer(gpu->queue, buffer, CL_TRUE, row * 32, 32, data, 0, NULL, NULL); // error: transfer-size
    clReleaseMemObject(buffer);
}

// A library's own test shows that its users may pass either value. Two parameters may be tied by its contract.
void for_a_library(Gpu *gpu, int early, int late)
{
    cl_mem first = new_buffer(gpu, 0, NULL), second = new_buffer(gpu, 0, NULL);
    if (early) {
        clReleaseMemObject(first);
        clReleaseMemObject(second);
    }
    clReleaseMemObject(first); // warning: over-release
    if (late)
        clReleaseMemObject(second);
}

int main(int argc, char **argv)
{
    Gpu gpu;
    gpu_open(&gpu);
    on_an_argument(&gpu, atoi(argv[1]));
    on_an_option(&gpu, argc, argv);
    on_tied_tests(&gpu, atoi(argv[2]), argv[3]);
    bounded_by_a_guard(&gpu, atoi(argv[4]), argv[5]);
    in_the_last_pass(&gpu, atoi(argv[6]), argv[7]);
    on_a_guess(&gpu, atoi(argv[8]));
    gpu_close(&gpu);
}
