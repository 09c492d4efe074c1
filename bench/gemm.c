// Times the tuned matmul kernel and CLBlast's SGEMM in turn, on the same buffers, and verifies both.
// Prints a Markdown table, and the geometric mean and the least of the ratios.
#include <clblast_c.h> // before the macros that cldiag puts in place of OpenCL's functions

#include "cldiag/matmul/launch/builtin.h"
#include "cldiag/matmul/launch/program.h"
#include "cldiag/matmul/run/staging.h"
#include "report/terminal.h"

#include <math.h>

enum { ROUNDS = 7, MAX_BATCH = 100, TIMEOUT = 600, SHORTEST_SIDE = 200, LONGEST_SIDE = 5000 };

static const double BATCH_SECONDS = 0.01;
static const Fill FILL = {.finite_c = true};

typedef struct {
    const Device *device;
    GArray *shapes;
    double log_sum, least; // of the ratios so far
} Plan;

typedef struct {
    Shape shape;
    double tuned, clblast; // seconds
} Row;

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
    const size_t m = bench->problem.shape.m, k = bench->problem.shape.k, n = bench->problem.shape.n;
    const cl_mem *buffers = bench->buffers;
    cl_int status = CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, m, n, k, 1,
                                 buffers[MATRIX_A], 0, k, buffers[MATRIX_B], 0, n, 0, buffers[MATRIX_C], 0, n,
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

static void load(Bench *bench, Data data, GRand *random)
{
    bench->problem.data = data;
    if (!problem_draw(&bench->problem, random))
        child_fail(bench->session.child, "too little memory");
    staging_pack(bench->staging, &bench->layout, &bench->problem, FILL);
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++)
        transfer(bench, matrix, true);
}

static void verify(Bench *bench, Contender *contender, Data data, GRand *random)
{
    load(bench, data, random);
    contender(bench);
    transfer(bench, MATRIX_C, false);
    staging_unpack(bench->staging, &bench->layout, &bench->problem, FILL);
    if (problem_verify(&bench->problem, random).wrong)
        child_fail(bench->session.child, "%s is wrong at %s",
                   contender == run_tuned ? "the tuned kernel" : "CLBlast",
                   shape_text(bench->problem.shape).text);
}

static void prepare(Bench *bench, Shape shape)
{
    Arena arena = {0};
    KernelSpec spec = builtin_tuned(&arena, bench->session.device, ELEMENT_FLOAT, shape);
    bench->kernel = program_make_kernel(&bench->session, &spec, &(bool){false});
    g_free(launch_resolve(&spec.launch, shape, &spec.form, 0, &bench->dispatch));
    arena_clear(&arena);

    bench->problem.shape = shape;
    bench->layout = staging_layout(&bench->problem, false);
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
    g_autoptr(GRand) random = g_rand_new_with_seed(DEFAULT_SEED);
    verify(bench, run_clblast, DATA_WHOLE, random);
    verify(bench, run_tuned, DATA_WHOLE, random);
    verify(bench, run_tuned, DATA_SPARSE, random);
    load(bench, DATA_FULL, random);
    for (int turn = 0; turn < 2 * ROUNDS; turn++) {
        int i = turn % 2, count = (int)CLAMP(BATCH_SECONDS / best[i], 1, MAX_BATCH);
        double seconds = time_batch(bench, contenders[i], count);
        best[i] = MIN(best[i], seconds);
    }
    child_send(bench->session.child, 0, &(Row){shape, best[0], best[1]}, sizeof(Row));
    clReleaseKernel(bench->kernel);
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++)
        clReleaseMemObject(bench->buffers[matrix]);
}

static void run_plan(Child *child, void *data)
{
    const Plan *plan = data;
    Bench bench = {session_open(child, plan->device, NULL)};
    for (guint i = 0; i < plan->shapes->len; i++)
        compare_at(&bench, g_array_index(plan->shapes, Shape, i));
}

static void print_row(G_GNUC_UNUSED int tag, const void *bytes, G_GNUC_UNUSED size_t size, void *data)
{
    const Row *row = bytes;
    Plan *plan = data;
    const double gigaflop = 2e-9 * shape_work(row->shape), ratio = row->clblast / row->tuned;
    printf("| %s | %.0f | %.0f | %.2f |\n", shape_text(row->shape).text, gigaflop / row->tuned,
           gigaflop / row->clblast, ratio);
    fflush(stdout);
    plan->log_sum += log(ratio);
    plan->least = MIN(plan->least, ratio);
}

// By default a side is as likely to be 200 to 400 as 2,500 to 5,000, so many shapes are thin.
static void draw_shapes(GArray *shapes, int count, guint32 seed, bool uniform)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    for (int i = 0; i < count; i++) {
        Shape shape;
        for (Dim dim = 0; dim < DIM_COUNT; dim++)
            shape.size[dim] =
                uniform
                    ? g_rand_int_range(random, SHORTEST_SIDE, LONGEST_SIDE + 1)
                    : (int)lround(exp(g_rand_double_range(random, log(SHORTEST_SIDE), log(LONGEST_SIDE))));
        g_array_append_val(shapes, shape);
    }
}

int main(int argc, char **argv)
{
    int count = 0, seed = DEFAULT_SEED;
    gboolean uniform = false;
    const GOptionEntry entries[] = {
        {"random", 0, 0, G_OPTION_ARG_INT, &count, "Add this many shapes, with sides from 200 to 5000",
         "COUNT"},
        {"seed", 0, 0, G_OPTION_ARG_INT, &seed, "The seed of those shapes", "N"},
        {"uniform", 0, 0, G_OPTION_ARG_NONE, &uniform, "Draw the sides uniformly, and not their logarithms"},
        {0},
    };
    g_set_prgname("bench-gemm");
    g_autoptr(GOptionContext) context = g_option_context_new("DEVICE [MxKxN...]");
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse(context, &argc, &argv, NULL) || argc < 2 + (count <= 0))
        return complain("give a device, as for cldiag --device, and then shapes or --random COUNT");
    g_autoptr(GArray) shapes = g_array_new(false, false, sizeof(Shape));
    g_array_set_size(shapes, argc - 2);
    for (int i = 2; i < argc; i++)
        if (!shape_parse(argv[i], &g_array_index(shapes, Shape, i - 2)))
            return complain("'%s' is not a shape", argv[i]);
    draw_shapes(shapes, count, seed, uniform);
    g_autoptr(GArray) devices = devices_select(&(Options){argv[1], .timeout = TIMEOUT});
    if (!devices)
        return EXIT_TROUBLE;

    Plan plan = {&g_array_index(devices, Device, 0), shapes, .least = G_MAXDOUBLE};
    printf("%s\n\n| MxKxN | tuned, GFLOP/s | CLBlast, GFLOP/s | ratio |\n|---:|---:|---:|---:|\n",
           plan.device->name);
    g_autofree char *why = NULL;
    if (child_run(&(Job){run_plan, print_row, &plan, TIMEOUT}, &why) != CHILD_FINISHED)
        return complain("%s", why);
    printf("\nThe geometric mean of the ratios is %.2f, and the least is %.2f.\n",
           exp(plan.log_sum / shapes->len), plan.least);
    return EXIT_CLEAN;
}
