// Remembers what each program was built from, and makes its twins.
#include "sanitizer/message.h"
#include "sanitizer/runtime/runtime.h"

#include <stdio.h>
#include <unistd.h>

typedef struct {
    Tracked tracked;
    cl_context context;
    char *source;
    Build *build;
} Program;

static char *copy_text(const char *text)
{
    return memcpy(allocate(strlen(text) + 1), text, strlen(text));
}

// NULL on failure, and then `log` has the compiler's first error, if it is not NULL.
static cl_program compile(const Device *device, const char *source, const char *options, char **log)
{
    cl_program program = below->clCreateProgramWithSource(device->context, 1, &source, NULL, NULL);
    if (!program || below->clBuildProgram(program, 1, &device->id, options, NULL, NULL) == CL_SUCCESS)
        return program;
    size_t size = 0;
    below->clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    if (log)
        below->clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size,
                                     *log = allocate(size + 1), NULL);
    below->clReleaseProgram(program);
    return NULL;
}

static void answer_probe(const Device *device, int service, const Message *probe)
{
    cl_program program = compile(device, message_text(probe, 1), message_text(probe, 0), NULL);
    cl_kernel kernel = program ? below->clCreateKernel(program, "probe", NULL) : NULL;
    cl_mem buffer = below->clCreateBuffer(device->context, CL_MEM_READ_WRITE, PROBE_ANSWER_SIZE, NULL, NULL);
    char *text = allocate(PROBE_ANSWER_SIZE + 1);
    size_t one = 1;
    bool has_run = kernel && buffer &&
                   below->clSetKernelArg(kernel, 0, sizeof buffer, &buffer) == CL_SUCCESS &&
                   below->clEnqueueNDRangeKernel(device->queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL) ==
                       CL_SUCCESS &&
                   below->clEnqueueReadBuffer(device->queue, buffer, CL_TRUE, 0, PROBE_ANSWER_SIZE, text, 0,
                                              NULL, NULL) == CL_SUCCESS;
    message_send(service, has_run ? MESSAGE_ANSWER : MESSAGE_NONE, text, strlen(text));
    free(text);
    if (buffer)
        below->clReleaseMemObject(buffer);
    if (kernel)
        below->clReleaseKernel(kernel);
    if (program)
        below->clReleaseProgram(program);
}

static Plan *request_plan(const Build *build, const Device *device)
{
    int service = service_connect(host.folder);
    if (service < 0)
        return NULL;
    char checks[16], bits[16];
    snprintf(checks, sizeof checks, "%u", device->checks);
    snprintf(bits, sizeof bits, "%u", device->address_bits);
    const char *texts[REQUEST_TEXT_COUNT] = {checks,        bits,           device->name,
                                             build->folder, build->options, build->source};
    message_send_texts(service, MESSAGE_REQUEST, texts, REQUEST_TEXT_COUNT);
    Message reply;
    for (; (reply = message_receive(service)).kind == MESSAGE_PROBE; free(reply.bytes))
        answer_probe(device, service, &reply);
    close(service);
    if (reply.kind == MESSAGE_PLAN && plan_has_size((Plan *)reply.bytes, reply.size))
        return (Plan *)reply.bytes;
    free(reply.bytes);
    return NULL;
}

static char *explain_refusal(const Plan *plan)
{
    if (!plan)
        return copy_text("the service that rewrites kernels did not answer");
    const char *reason = plan_text(plan, plan->refusal), *file = plan_text(plan, plan->refused_at.file);
    char text[1024];
    snprintf(text, sizeof text, "%s (line %u of %s)", reason, plan->refused_at.line,
             *file ? file : "its source");
    return copy_text(plan->refused_at.line ? text : reason);
}

static Twin *planned_twin(Build *build, cl_device_id id)
{
    Twin *twin = build->twins;
    while (twin && twin->device->id != id)
        twin = twin->next;
    Device *device = twin ? NULL : device_acquire(build->context, id);
    if (!device)
        return twin;
    twin = allocate(sizeof *twin);
    *twin = (Twin){build->twins, device, request_plan(build, device)};
    if (!twin->plan || twin->plan->refusal)
        twin->refusal = explain_refusal(twin->plan);
    else
        twin->kernels = allocate(twin->plan->kernel_count * sizeof *twin->kernels);
    return build->twins = twin;
}

static TwinKernel build_kernel(const Twin *twin, uint32_t index, const char *name)
{
    const char *given = plan_text(twin->plan, twin->plan->options);
    size_t size = strlen(given) + 64;
    char *options = allocate(size), *log = NULL, text[400];
    snprintf(options, size, "%s -DCLDIAG_KERNEL=%u -DCLDIAG_ON_CPU=%d", given, index,
             (twin->device->type & CL_DEVICE_TYPE_CPU) != 0);
    cl_program program = compile(twin->device, plan_text(twin->plan, twin->plan->source), options, &log);
    cl_kernel kernel = program ? below->clCreateKernel(program, name, NULL) : NULL;
    if (program)
        below->clReleaseProgram(program);
    const char *error = !log ? "" : strstr(log, "error") ? strstr(log, "error") : log;
    snprintf(text, sizeof text, "the driver refused the rewritten source: %.*s", (int)strcspn(error, "\n"),
             error);
    free(options);
    free(log);
    return (TwinKernel){kernel, kernel ? NULL : copy_text(text)};
}

static const char *provide_kernel(Twin *twin, const char *name, uint32_t *index)
{
    const Plan *plan = twin->plan;
    for (*index = 0; *index < plan->kernel_count; ++*index) {
        TwinKernel *kernel = &twin->kernels[*index];
        if (strcmp(plan_text(plan, plan_kernels(plan)[*index].name), name) != 0)
            continue;
        if (!kernel->handle && !kernel->refusal)
            *kernel = build_kernel(twin, *index, name);
        return kernel->refusal;
    }
    return "the rewriter did not find it in its source";
}

const char *twin_for(Build *build, cl_device_id device, const char *name, Twin **twin, uint32_t *index)
{
    pthread_mutex_lock(&build->lock);
    *twin = planned_twin(build, device);
    const char *refusal = !*twin             ? "no queue could be made for the checks"
                          : (*twin)->refusal ? (*twin)->refusal
                                             : provide_kernel(*twin, name, index);
    pthread_mutex_unlock(&build->lock);
    return refusal;
}

static void twin_free(Twin *twin)
{
    for (uint32_t i = 0; twin->kernels && i < twin->plan->kernel_count; i++) {
        if (twin->kernels[i].handle)
            below->clReleaseKernel(twin->kernels[i].handle);
        free(twin->kernels[i].refusal);
    }
    device_release(twin->device);
    free(twin->kernels);
    free(twin->refusal);
    free(twin->plan);
    free(twin);
}

Build *build_of(cl_program handle)
{
    sanitizer_lock();
    Program *program = find_tracked(TRACKED_PROGRAM, handle);
    Build *build = program ? program->build : NULL;
    if (build)
        build->references++;
    sanitizer_unlock();
    return build;
}

void build_release(Build *build)
{
    sanitizer_lock();
    if (build && --build->references == 0) {
        for (Twin *twin = build->twins, *next; twin; twin = next) {
            next = twin->next;
            twin_free(twin);
        }
        told_free(build->told);
        free(build->source);
        free(build->options);
        free(build->folder);
        free(build);
    }
    sanitizer_unlock();
}

// Puts `build` in the program, and gives the one that was there.
static Build *exchange_build(cl_program handle, Build *build)
{
    sanitizer_lock();
    Program *program = find_tracked(TRACKED_PROGRAM, handle);
    Build *other = program ? program->build : build;
    if (program)
        program->build = build;
    sanitizer_unlock();
    return other;
}

// Headers may change or go before the first launch, so they are read now.
static void plan_early(Build *build, cl_program program)
{
    cl_device_id devices[64] = {0};
    below->clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof devices, devices, NULL);
    pthread_mutex_lock(&build->lock);
    for (size_t i = 0; i < sizeof devices / sizeof *devices && devices[i]; i++) {
        cl_build_status status = CL_BUILD_NONE;
        below->clGetProgramBuildInfo(program, devices[i], CL_PROGRAM_BUILD_STATUS, sizeof status, &status,
                                     NULL);
        if (status == CL_BUILD_SUCCESS || status == CL_BUILD_IN_PROGRESS)
            planned_twin(build, devices[i]);
    }
    pthread_mutex_unlock(&build->lock);
}

static cl_int build_program(cl_program handle, cl_uint count, const cl_device_id *devices,
                            const char *options, void(CL_CALLBACK *notify)(cl_program, void *), void *data)
{
    static _Atomic uint64_t builds;
    const Program *program = find_tracked(TRACKED_PROGRAM, handle);
    if (!program)
        return below->clBuildProgram(handle, count, devices, options, notify, data);
    // The callback may make kernels before the call returns.
    Build *build = allocate(sizeof *build);
    char *folder = realpath(".", NULL);
    *build = (Build){2,
                     ++builds,
                     host.mark_call(),
                     program->context,
                     copy_text(program->source),
                     copy_text(options ? options : ""),
                     folder ? folder : copy_text("/"),
                     PTHREAD_MUTEX_INITIALIZER};
    Build *earlier = exchange_build(handle, build);
    cl_uint all = 0;
    below->clGetProgramInfo(handle, CL_PROGRAM_NUM_DEVICES, sizeof all, &all, NULL);
    build->has_other_options = earlier && devices && count < all &&
                               (earlier->has_other_options || strcmp(earlier->options, build->options) != 0);
    cl_int status = below->clBuildProgram(handle, count, devices, options, notify, data);
    build_release(status == CL_SUCCESS ? earlier : exchange_build(handle, earlier));
    if (status == CL_SUCCESS && strstr(build->source, "include"))
        plan_early(build, handle);
    build_release(build);
    return status;
}

static void destroy_program(Tracked *object)
{
    Program *program = (Program *)object;
    build_release(program->build);
    free(program->source);
    free(program);
}

static cl_program create_program(cl_context context, cl_uint count, const char **strings,
                                 const size_t *lengths, cl_int *status)
{
    cl_program handle = below->clCreateProgramWithSource(context, count, strings, lengths, status);
    size_t size = 0;
    if (!handle || below->clGetProgramInfo(handle, CL_PROGRAM_SOURCE, 0, NULL, &size) != CL_SUCCESS)
        return handle;
    Program *program = allocate(sizeof *program);
    *program = (Program){{handle, .destroy = destroy_program}, context, allocate(size + 1)};
    below->clGetProgramInfo(handle, CL_PROGRAM_SOURCE, size, program->source, NULL);
    track(TRACKED_PROGRAM, &program->tracked);
    return handle;
}

static cl_int retain_program(cl_program program)
{
    retain_tracked(TRACKED_PROGRAM, program);
    return below->clRetainProgram(program);
}

static cl_int release_program(cl_program program)
{
    release_tracked(TRACKED_PROGRAM, program);
    return below->clReleaseProgram(program);
}

void wrap_programs(cl_icd_dispatch *table)
{
    table->clCreateProgramWithSource = create_program;
    table->clBuildProgram = build_program;
    table->clRetainProgram = retain_program;
    table->clReleaseProgram = release_program;
}
