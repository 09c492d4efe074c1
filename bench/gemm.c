// Times the tuned matmul kernel and CLBlast's SGEMM in turn, on the same buffers, and verifies both.
// Usage: bench-gemm DEVICE [N...]. Prints a Markdown table.
#include "cldiag/matmul/launch/builtin.h"
#include "cldiag/matmul/launch/program.h"
#include "cldiag/matmul/run/staging.h"
#include "report/terminal.h"

#include <clblast_c.h>
#include <string.h>

enum { ROUNDS = 7, MAX_BATCH = 100, TIMEOUT = 600 };

static const double BATCH_SECONDS = 0.01;

typedef struct {
    const Device *device;
    char **sizes;
} Plan;

typedef struct {
    Session session;
    Problem problem;
    StagingLayout layout;
    char *staging;
    cl_mem buffers[MATRIX_COUNT];
    cl_kernel kernel;
    Dispatch dispatch;
} Bench;

typedef void Contender(Bench *bench);

static void run_tuned(Bench *bench)
{
    const Dispatch *dispatch = &bench->dispatch;
    cl_int status = clEnqueueNDRangeKernel(bench->session.queue, bench->kernel, dispatch->global.count, NULL,
                                           dispatch->global.size, dispatch->local.size, 0, NULL, NULL);
    session_check(&bench->session, status, "clEnqueueNDRangeKernel");
}

static void run_clblast(Bench *bench)
{
    const size_t n = bench->problem.shape.n;
    const cl_mem *buffers = bench->buffers;
    cl_int status = CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, n, n, n, 1,
                                 buffers[MATRIX_A], 0, n, buffers[MATRIX_B], 0, n, 0, buffers[MATRIX_C], 0, n,
                                 &bench->session.queue, NULL);
    session_check(&bench->session, status, "CLBlastSgemm");
}

// The host's seconds for each of `count` calls in a row.
static double time_batch(Bench *bench, Contender *contender, int count)
{
    g_autoptr(GTimer) timer = g_timer_new();
    for (int i = 0; i < count; i++)
        contender(bench);
    session_check(&bench->session, clFinish(bench->session.queue), "clFinish");
    return g_timer_elapsed(timer, NULL) / count;
}

static void transfer(Bench *bench, Matrix matrix, bool to_device)
{
    const Region region = bench->layout.regions[matrix];
    cl_command_queue queue = bench->session.queue;
    char *bytes = bench->staging + region.start;
    cl_int status =
        to_device
            ? clEnqueueWriteBuffer(queue, bench->buffers[matrix], true, 0, region.size, bytes, 0, NULL, NULL)
            : clEnqueueReadBuffer(queue, bench->buffers[matrix], true, 0, region.size, bytes, 0, NULL, NULL);
    session_check(&bench->session, status, "a transfer");
}

static void verify(Bench *bench, Contender *contender, Shape shape, Data data)
{
    const Fill fill = {.finite_c = true};
    g_autoptr(GRand) random = g_rand_new_with_seed(DEFAULT_SEED);
    problem_draw(&bench->problem, shape, ELEMENT_FLOAT, data, random);
    staging_pack(bench->staging, &bench->layout, &bench->problem, fill);
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++)
        transfer(bench, matrix, true);
    contender(bench);
    transfer(bench, MATRIX_C, false);
    staging_unpack(bench->staging, &bench->layout, &bench->problem, fill);
    if (problem_verify(&bench->problem, random).wrong)
        child_fail(bench->session.child, "%s is wrong at %s",
                   contender == run_tuned ? "the tuned kernel" : "CLBlast", shape_text(shape).text);
}

static void load_full_precision(Bench *bench, Shape shape)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(DEFAULT_SEED);
    problem_draw(&bench->problem, shape, ELEMENT_FLOAT, DATA_FULL, random);
    staging_pack(bench->staging, &bench->layout, &bench->problem, (Fill){0});
    transfer(bench, MATRIX_A, true);
    transfer(bench, MATRIX_B, true);
}

static void prepare(Bench *bench, Shape shape)
{
    Arena arena = {0};
    KernelSpec spec = builtin_tuned(&arena, bench->session.device, ELEMENT_FLOAT, shape);
    bench->kernel = program_make_kernel(&bench->session, &spec, &(bool){false});
    g_free(launch_resolve(&spec.launch, shape, 0, &bench->dispatch));
    arena_clear(&arena);

    bench->layout = staging_layout(shape, ELEMENT_FLOAT, false);
    bench->staging = g_realloc(bench->staging, bench->layout.size);
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++) {
        cl_int status;
        bench->buffers[matrix] =
            clCreateBuffer(bench->session.context, 0, bench->layout.regions[matrix].size, NULL, &status);
        session_check(&bench->session, status, "clCreateBuffer");
        clSetKernelArg(bench->kernel, matrix, sizeof(cl_mem), &bench->buffers[matrix]);
    }
    for (Dim dim = 0; dim < DIM_COUNT; dim++)
        clSetKernelArg(bench->kernel, MATRIX_COUNT + dim, sizeof(cl_int), &shape.size[dim]);
}

static void compare_at(Bench *bench, Shape shape)
{
    Contender *const contenders[] = {run_tuned, run_clblast};
    double best[] = {G_MAXDOUBLE, G_MAXDOUBLE};
    prepare(bench, shape);
    for (int i = 0; i < 2; i++) {
        verify(bench, contenders[i], shape, DATA_WHOLE);
        verify(bench, contenders[i], shape, DATA_SPARSE);
    }
    load_full_precision(bench, shape);
    for (int turn = 0; turn < 2 * ROUNDS; turn++) {
        int i = turn % 2, count = (int)CLAMP(BATCH_SECONDS / best[i], 1, MAX_BATCH);
        double seconds = time_batch(bench, contenders[i], count);
        best[i] = MIN(best[i], seconds);
    }
    const double gigaflop = 2e-9 * shape_work(shape);
    g_autofree char *row = g_strdup_printf("| %d | %.0f | %.0f | %.2f |", shape.n, gigaflop / best[0],
                                           gigaflop / best[1], best[1] / best[0]);
    child_send(bench->session.child, 0, row, strlen(row));
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++)
        clReleaseMemObject(bench->buffers[matrix]);
}

static void run_plan(Child *child, void *data)
{
    const Plan *plan = data;
    Bench bench = {session_open(child, plan->device, NULL)};
    for (char **size = plan->sizes; *size; size++) {
        Shape shape;
        if (!shape_parse(*size, &shape) || shape.m != shape.k || shape.k != shape.n)
            child_fail(child, "'%s' is not the size of a square matrix", *size);
        compare_at(&bench, shape);
    }
}

static void print_row(G_GNUC_UNUSED int tag, const void *row, G_GNUC_UNUSED size_t size,
                      G_GNUC_UNUSED void *data)
{
    puts(row);
}

int main(int argc, char **argv)
{
    static char *usual_sizes[] = {"1000", "1024", "2048", NULL};
    g_set_prgname("bench-gemm");
    if (argc < 2)
        return complain("usage: bench-gemm DEVICE [N...], where DEVICE is as for cldiag --device");
    g_autoptr(GArray) devices = devices_select(&(Options){argv[1], .timeout = TIMEOUT});
    if (!devices)
        return EXIT_TROUBLE;
    Plan plan = {&g_array_index(devices, Device, 0), argc > 2 ? argv + 2 : usual_sizes};
    printf("%s\n\n| n | tuned, GFLOP/s | CLBlast, GFLOP/s | ratio |\n|---:|---:|---:|---:|\n",
           plan.device->name);
    g_autofree char *why = NULL;
    if (child_run(&(Job){run_plan, print_row, &plan, TIMEOUT}, &why) != CHILD_FINISHED)
        return complain("%s", why);
    return EXIT_CLEAN;
}
