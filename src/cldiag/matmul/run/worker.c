// Runs requests on a device: uploads a staging area, launches the kernel, waits for it, and downloads the
// staging area.
#include "cldiag/matmul/run/worker.h"

#include "cldiag/matmul/launch/program.h"
#include "cldiag/matmul/launch/typedefs.h"
#include "cldiag/matmul/run/arguments.h"
#include "sanitizer/runtime/sanitizer.h"

#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

enum { FENCE_BYTES = 1 << 28, LEAST_CAPACITY = 1 << 21, DRIVER_BYTES = 1 << 26, MAX_TIMED_RUNS = 30 };

static const double TIMING_SECONDS = 0.04;

typedef struct {
    double wall, processor;
} Instant;

static Instant now(void)
{
    return (Instant){clock_seconds(CLOCK_MONOTONIC), clock_seconds(CLOCK_PROCESS_CPUTIME_ID)};
}

static bool is_cpu(const Worker *worker)
{
    return worker->session.device->type & CL_DEVICE_TYPE_CPU;
}

// On a CPU, time spent waiting for a core does not count.
static double busy_since(const Worker *worker, Instant start)
{
    Instant end = now();
    return is_cpu(worker) ? MIN(end.wall - start.wall, end.processor - start.processor)
                          : end.wall - start.wall;
}

// Memory between two forbidden ranges: on a CPU a wild access then crashes, and cannot spoil later shapes.
// Under a limit on the address space, the driver needs that room more.
static void *allocate_fenced(size_t size)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        return NULL;
    char *range = mmap(NULL, size + 2 * (size_t)FENCE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    bool usable = range != MAP_FAILED && mprotect(range + FENCE_BYTES, size, PROT_READ | PROT_WRITE) == 0;
    return usable ? range + FENCE_BYTES : NULL;
}

// A buffer with guard zones is kept for later requests. One without has exactly the matrix's size.
static bool provide_buffer(Worker *worker, Matrix matrix)
{
    Region region = worker->request->layout.regions[matrix];
    size_t size = region_extent(region);
    if (region.guard && size <= worker->capacities[matrix])
        return true;
    if (worker->buffers[matrix])
        clReleaseMemObject(worker->buffers[matrix]);
    if (region.guard)
        size = round_up(size, LEAST_CAPACITY);
    void *memory = region.guard && is_cpu(worker) ? allocate_fenced(size) : NULL;
    cl_int status;
    worker->buffers[matrix] =
        clCreateBuffer(worker->session.context, memory ? CL_MEM_USE_HOST_PTR : 0, size, memory, &status);
    worker->capacities[matrix] = region.guard && status == CL_SUCCESS ? size : 0;
    return proceed(worker, status, ENDING_SKIPPED, "clCreateBuffer");
}

static bool upload(Worker *worker, Matrix matrix)
{
    Region region = worker->request->layout.regions[matrix];
    cl_int status =
        clEnqueueWriteBuffer(worker->session.queue, worker->buffers[matrix], false, 0, region_extent(region),
                             worker->mailbox->staging + region.start, 0, NULL, NULL);
    return proceed(worker, status, ENDING_SKIPPED, "clEnqueueWriteBuffer");
}

static bool download(Worker *worker, Matrix matrix, char *destination)
{
    size_t size = region_extent(worker->request->layout.regions[matrix]);
    cl_int status = clEnqueueReadBuffer(worker->session.queue, worker->buffers[matrix], false, 0, size,
                                        destination, 0, NULL, NULL);
    return proceed(worker, status, ENDING_CRASHED, "clEnqueueReadBuffer");
}

// Polls, so that it can give up. A CPU driver may compile before it starts the kernel, which does not count.
static void watch(Worker *worker, cl_event event, Instant start)
{
    clFlush(worker->session.queue);
    for (gulong pause = 10;; pause = MIN(pause + pause / 2, 5000)) {
        cl_int state = CL_COMPLETE;
        cl_int status = clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
        if (state > CL_RUNNING && is_cpu(worker))
            start = now();
        double busy = worker->reply->busy + busy_since(worker, start);
        if (state > CL_COMPLETE && busy > worker->request->allowance)
            worker->reply->ending = ENDING_HUNG;
        if (!proceed(worker, status ? status : MIN(state, 0), ENDING_CRASHED, "the kernel") ||
            state == CL_COMPLETE) {
            worker->reply->busy = busy;
            return;
        }
        g_usleep(pause);
    }
}

static void measure(Worker *worker, cl_event event, Instant start, Times *times)
{
    finish(worker);
    double waited = now().wall - start.wall;
    cl_ulong begin = 0, end = 0;
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof begin, &begin, NULL);
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    double ran = end > begin ? MIN((double)(end - begin) * 1e-9, waited) : waited;
    times->kernel += ran;
    times->launch += waited - ran;
}

static void enqueue(Worker *worker, const Dispatch *dispatch, Times *times)
{
    Instant start = now();
    cl_event event;
    const size_t *local = dispatch->local.count ? dispatch->local.size : NULL;
    cl_int status = clEnqueueNDRangeKernel(worker->session.queue, worker->kernel, dispatch->global.count,
                                           NULL, dispatch->global.size, local, 0, NULL, &event);
    bool is_limit = status == CL_OUT_OF_RESOURCES || status == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                    status == CL_INVALID_WORK_ITEM_SIZE;
    if (!proceed(worker, status, is_limit ? ENDING_SKIPPED : ENDING_REFUSED, "clEnqueueNDRangeKernel"))
        return;
    if (worker->request->timed)
        measure(worker, event, start, times);
    else
        watch(worker, event, start);
    clReleaseEvent(event);
}

static bool launch_all(Worker *worker, Times *times)
{
    Dispatch dispatch = {.launch_count = 1};
    for (int64_t index = 0; index < dispatch.launch_count && worker->reply->ending == ENDING_FINISHED;
         index++) {
        g_autofree char *error = launch_resolve(&worker->request->launch, worker->request->shape,
                                                &worker->request->form, index, &dispatch);
        bool ready =
            proceed(worker, error ? CL_INVALID_VALUE : CL_SUCCESS, ENDING_SKIPPED, "an expression") &&
            dispatch.launch_count && range_items(dispatch.global);
        g_autoptr(GPtrArray) objects = g_ptr_array_new();
        for (int i = 0; ready && i < dispatch.argument_count; i++)
            ready = set_argument(worker, i, dispatch.arguments[i], objects);
        if (ready)
            enqueue(worker, &dispatch, times);
        for (int i = 0; ready && i < dispatch.argument_count && worker->reply->ending == ENDING_FINISHED; i++)
            if (dispatch.arguments[i].kind == ARGUMENT_IMAGE && dispatch.arguments[i].matrix == MATRIX_C)
                copy_image(worker, dispatch.arguments[i], false);
        for (guint i = 0; i < objects->len && worker->reply->ending != ENDING_HUNG; i++)
            clReleaseMemObject(objects->pdata[i]);
    }
    return worker->reply->ending == ENDING_FINISHED;
}

static void set_cut_off(double seconds)
{
    struct timeval time = {(time_t)seconds, (suseconds_t)(fmod(seconds, 1) * G_USEC_PER_SEC)};
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value = time}, NULL);
}

// A driver that runs out of memory in a launch tends to abort, which would look like the kernel's crash.
static bool is_ready_to_launch(Worker *worker)
{
    if (!finish(worker))
        return false;
    void *spare = mmap(NULL, DRIVER_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (spare != MAP_FAILED)
        munmap(spare, DRIVER_BYTES);
    worker->reply->launched = proceed(worker, spare == MAP_FAILED ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS,
                                      ENDING_SKIPPED, "with too little memory, the launch");
    return worker->reply->launched;
}

static void run_checked(Worker *worker)
{
    if (!upload(worker, MATRIX_A) || !upload(worker, MATRIX_B) || !upload(worker, MATRIX_C) ||
        !is_ready_to_launch(worker))
        return;
    set_cut_off(worker->request->cut_off);
    bool launched = launch_all(worker, &worker->reply->times);
    set_cut_off(0);
    if (!launched)
        return;
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++)
        download(worker, matrix, worker->mailbox->staging + worker->request->layout.regions[matrix].start);
    finish(worker);
    sanitizer_collect();
}

static Times time_once(Worker *worker, char *result)
{
    Times times = {0};
    if (!upload(worker, MATRIX_C) || !is_ready_to_launch(worker))
        return times;
    double start = now().wall;
    if (upload(worker, MATRIX_A) && upload(worker, MATRIX_B) && finish(worker))
        times.transfer = now().wall - start;
    if (!launch_all(worker, &times))
        return times;
    start = now().wall;
    if (download(worker, MATRIX_C, result) && finish(worker))
        times.transfer += now().wall - start;
    return times;
}

// The least of each time, over two runs or more: the first also pays for what the driver put off.
static void run_timed(Worker *worker)
{
    Region region = worker->request->layout.regions[MATRIX_C];
    char *result = g_try_malloc0(region.size);
    if (!result) {
        proceed(worker, CL_OUT_OF_HOST_MEMORY, ENDING_SKIPPED, "with too little memory, the timing");
        return;
    }
    Times best = time_once(worker, result);
    double start = now().wall;
    for (int run = 1; run < MAX_TIMED_RUNS && (run == 1 || now().wall - start < TIMING_SECONDS); run++) {
        Times times = time_once(worker, result);
        best = (Times){MIN(best.transfer, times.transfer), MIN(best.launch, times.launch),
                       MIN(best.kernel, times.kernel)};
    }
    worker->reply->times = best;
    memcpy(worker->mailbox->staging + region.start, result, region.size);
    g_free(result);
}

// Takes `target`.
static void redirect(int descriptor, int target)
{
    if (target < 0)
        return;
    dup2(target, descriptor);
    close(target);
}

static void silence(int descriptor)
{
    redirect(descriptor, open("/dev/null", O_WRONLY));
}

static void prepare_process(const WorkerSetup *setup)
{
    for (char **setting = setup->environment; setting && *setting; setting++)
        putenv(*setting);
    silence(STDOUT_FILENO); // a kernel's printf, from thousands of launches
    if (setup->silent)
        silence(STDERR_FILENO);
}

static const KernelSignature *learn_signature(const Worker *worker, const KernelSpec *spec)
{
    KernelSignature *signature = &worker->mailbox->signature;
    signature_read(&worker->session, worker->kernel, signature);
    if (worker->mailbox->from_binary)
        return signature;
    int messages = dup(STDERR_FILENO);
    silence(STDERR_FILENO); // what the compiler says now is not about the user's code
    typedefs_resolve(&worker->session, spec, signature);
    redirect(STDERR_FILENO, messages);
    return signature;
}

void worker_run(Child *child, void *data)
{
    const WorkerSetup *setup = data;
    prepare_process(setup);
    Mailbox *mailbox = setup->mailbox;
    if (setup->sanitizer_folder)
        sanitizer_attach(setup->sanitizer_folder, &mailbox->sanitizer);
    Worker worker = {session_open(child, setup->device, &(SessionSetup){CL_QUEUE_PROFILING_ENABLE}),
                     .mailbox = mailbox, .request = &mailbox->request, .reply = &mailbox->reply};
    worker.kernel = program_make_kernel(&worker.session, setup->spec, &mailbox->from_binary);
    worker.signature = setup->signature ? setup->signature : learn_signature(&worker, setup->spec);

    signal(SIGSEGV, SIG_DFL); // a crash is the kernel's, and needs no report from a compiler's handler
    child_step(child, "running the kernel");
    while (child_pause(child))
        if (provide_buffer(&worker, MATRIX_A) && provide_buffer(&worker, MATRIX_B) &&
            provide_buffer(&worker, MATRIX_C))
            (mailbox->request.timed ? run_timed : run_checked)(&worker);
}
