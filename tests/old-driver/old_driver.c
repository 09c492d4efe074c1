// A small OpenCL 1.0 driver: one device with memory of its own and no compiler. As in the drivers of its
// day, the later entries of its dispatch table are null, clCreateSubBuffer among them.
//
// OLD_DRIVER_CRASH or OLD_DRIVER_HANG, set to the name of a call, makes it do that there. With
// OLD_DRIVER_MODE it takes any program for kernels/zero_copy.cl, and stands for a kind of device:
//   discrete  data moves only when it is asked to
//   eager     also copies the whole buffer both ways around each kernel, and so looks as if it shared it
//   lossy     drops the last word of each map
//   chatty    sends hints in words of its own, from another thread
//   staging   says that it has memory of its own, and reads and writes memory that it did not map more slowly
// In three more modes, a buffer in host memory at a multiple of 64 is shared, and a map or an unmap flushes:
//   flushing    each side sees the other's writes at once; a flush takes a tenth of the time of a copy
//   incoherent  the host's cache hides writes until other work evicts them; a flush is as slow as a copy
//   hidden      nothing shows without a flush, which takes a tenth of the time of a copy
#include <CL/cl_icd.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

// Every kind of handle points to one of these.
typedef struct {
    const cl_icd_dispatch *dispatch;
    char *bytes, *host; // a buffer's device memory, and where a map copies it to
    size_t size;
    bool is_shared; // `host` is then the memory as the host's cache shows it
} Object;

typedef struct {
    cl_uint name;
    const void *value;
    size_t size;
} Info;

#define TEXT(name, text) {name, text, sizeof(text)}
#define VALUE(name, Type, value) {name, &(const Type){value}, sizeof(Type)}

static const cl_icd_dispatch dispatch;
static const Object singleton = {&dispatch}; // the platform, the device, and all else but buffers

static const Info facts[] = {
    TEXT(CL_PLATFORM_NAME, "Old Platform"),
    TEXT(CL_PLATFORM_VENDOR, "cllint"),
    TEXT(CL_PLATFORM_VERSION, "OpenCL 1.0 old"),
    TEXT(CL_PLATFORM_PROFILE, "EMBEDDED_PROFILE"),
    TEXT(CL_PLATFORM_EXTENSIONS, "cl_khr_icd"),
    TEXT(CL_PLATFORM_ICD_SUFFIX_KHR, "OLD"),
    TEXT(CL_DEVICE_NAME, "Old Device"),
    TEXT(CL_DEVICE_VENDOR, "cllint"),
    TEXT(CL_DEVICE_VERSION, "OpenCL 1.0 old"),
    TEXT(CL_DRIVER_VERSION, "1.0"),
    TEXT(CL_DEVICE_EXTENSIONS, "cl_intel_driver_diagnostics"),
    VALUE(CL_DEVICE_PLATFORM, void *const, (void *)&singleton),
    VALUE(CL_DEVICE_TYPE, cl_device_type, CL_DEVICE_TYPE_GPU),
    VALUE(CL_DEVICE_COMPILER_AVAILABLE, cl_bool, CL_FALSE),
    VALUE(CL_DEVICE_GLOBAL_MEM_SIZE, cl_ulong, 32 << 20),
    VALUE(CL_DEVICE_MAX_MEM_ALLOC_SIZE, cl_ulong, 8 << 20),
    VALUE(CL_DEVICE_MEM_BASE_ADDR_ALIGN, cl_uint, 1024),
    VALUE(CL_CONTEXT_DEVICES, void *const, (void *)&singleton),
    VALUE(CL_QUEUE_DEVICE, void *const, (void *)&singleton),
    VALUE(CL_QUEUE_CONTEXT, void *const, (void *)&singleton),
    {0},
};

static struct {
    void (*notify)(const char *, const void *, size_t, void *);
    void *notify_data;
    union {
        Object *buffer;
        cl_uint number;
    } arguments[5];
    const void *mapped;
    double last_call; // in the host's processor time
} state;

static bool in_mode(const char *mode)
{
    const char *chosen = getenv("OLD_DRIVER_MODE");
    return chosen && strcmp(chosen, mode) == 0;
}

static void *send_hint(void *text)
{
    state.notify(text, &(int){1}, sizeof(int), state.notify_data);
    return NULL;
}

static void chat(char *text)
{
    pthread_t thread;
    if (in_mode("chatty") && pthread_create(&thread, NULL, send_hint, text) == 0)
        pthread_join(thread, NULL);
}

static void misbehave(const char *call)
{
    const char *crash = getenv("OLD_DRIVER_CRASH"), *hang = getenv("OLD_DRIVER_HANG");
    if (crash && strcmp(crash, call) == 0) {
        signal(SIGSEGV, SIG_DFL);
        raise(SIGSEGV);
    }
    while (hang && strcmp(hang, call) == 0)
        pause();
}

static void *finish_with(cl_int *status, cl_int value, const void *result)
{
    if (status)
        *status = value;
    return (void *)result;
}

static cl_int get_info(void *object, cl_uint name, size_t room, void *value, size_t *size)
{
    static const Info own_memory[] = {{CL_DEVICE_HOST_UNIFIED_MEMORY, "\0\0\0", sizeof(cl_bool)}, {0}};
    const Info *info = name == own_memory->name && in_mode("staging") ? own_memory : facts;
    while (info->name && info->name != name)
        info++;
    if (!info->name || (value && room < info->size))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, info->value, info->size);
    if (size)
        *size = info->size;
    return CL_SUCCESS;
}

static cl_int list_singleton(cl_uint room, void **handles, cl_uint *count)
{
    if (handles && room)
        handles[0] = (void *)&singleton;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

static cl_int get_devices(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *devices,
                          cl_uint *count)
{
    misbehave("clGetDeviceIDs");
    if (!(type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT)))
        return CL_DEVICE_NOT_FOUND;
    return list_singleton(room, (void **)devices, count);
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *), void *data,
                                 cl_int *status)
{
    misbehave("clCreateContext");
    state.notify = notify;
    state.notify_data = data;
    return finish_with(status, CL_SUCCESS, &singleton);
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *status)
{
    return finish_with(status, CL_SUCCESS, &singleton);
}

static cl_program create_program(cl_context context, cl_uint count, const char **texts, const size_t *lengths,
                                 cl_int *status)
{
    return finish_with(status, CL_SUCCESS, &singleton);
}

static cl_int build_program(cl_program program, cl_uint count, const cl_device_id *devices,
                            const char *options, void (*notify)(cl_program, void *), void *data)
{
    return getenv("OLD_DRIVER_MODE") ? CL_SUCCESS : CL_COMPILER_NOT_AVAILABLE;
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *status)
{
    return finish_with(status, CL_SUCCESS, &singleton);
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    memcpy(&state.arguments[index], value, size);
    return CL_SUCCESS;
}

static double processor_time(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

// Shared memory is acted out for the words that the kernel touches, since no other word can tell.
static void move_samples(const Object *buffer, char *to, const char *from)
{
    size_t last = buffer->size / sizeof(cl_uint) - 1, stride = last < 63 ? 1 : last / 63;
    for (size_t i = 0; i < 64 && i * stride <= last; i++)
        ((cl_uint *)to)[last - i * stride] = ((const cl_uint *)from)[last - i * stride];
}

static bool is_board(void)
{
    return in_mode("flushing") || in_mode("incoherent") || in_mode("hidden");
}

// In bytes a second; 0 for as fast as this machine can.
static double rate_of(const Object *buffer, const void *to, const void *from)
{
    if (is_board())
        return buffer->is_shared && !in_mode("incoherent") ? 80e9 : 8e9;
    return in_mode("staging") && to != state.mapped && from != state.mapped ? 0.5e9 : 0;
}

static void flush_or_copy(const Object *buffer, char *to, const char *from, size_t size)
{
    double rate = rate_of(buffer, to, from), end = rate ? processor_time() + (double)size / rate : 0;
    if (buffer->is_shared)
        move_samples(buffer, to, from);
    else
        memcpy(to, from, size);
    while ((state.last_call = processor_time()) < end)
        continue;
}

// A line stays in the host's cache for a quarter of a millisecond of other work.
static bool is_coherent(const Object *buffer)
{
    bool is_evicted = in_mode("incoherent") && processor_time() - state.last_call > 250e-6;
    return buffer->is_shared && (in_mode("flushing") || is_evicted);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                     const size_t *global, const size_t *local, cl_uint waits, const cl_event *wait_list,
                     cl_event *event)
{
    const Object *buffer = state.arguments[0].buffer;
    cl_uint *data = (cl_uint *)buffer->bytes, *seen = (cl_uint *)state.arguments[4].buffer->bytes;
    cl_uint last = state.arguments[1].number, stride = state.arguments[2].number;
    bool eager = in_mode("eager") && buffer->host != buffer->bytes + buffer->size;
    if (eager)
        memcpy(buffer->bytes, buffer->host, buffer->size);
    bool coherent = is_coherent(buffer);
    if (coherent)
        move_samples(buffer, buffer->bytes, buffer->host);
    for (cl_uint i = 0; i < *global && i * stride <= last; i++) {
        seen[i] = data[last - i * stride];
        data[last - i * stride] ^= state.arguments[3].number;
    }
    if (eager)
        memcpy(buffer->host, buffer->bytes, buffer->size);
    if (coherent)
        move_samples(buffer, buffer->host, buffer->bytes);
    state.last_call = processor_time();
    return CL_SUCCESS;
}

static cl_int get_build_info(cl_program program, cl_device_id device, cl_program_build_info name, size_t room,
                             void *value, size_t *size)
{
    return get_info(program, name, room, value, size);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status)
{
    misbehave("clCreateBuffer");
    Object *buffer = size <= 8 << 20 ? calloc(1, sizeof *buffer + 2 * size) : NULL;
    if (!buffer)
        return finish_with(status, CL_INVALID_BUFFER_SIZE, NULL);
    char *bytes = (char *)(buffer + 1);
    *buffer = (Object){&dispatch, bytes, flags & CL_MEM_USE_HOST_PTR ? host : bytes + size, size};
    buffer->is_shared =
        is_board() && flags & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR) && (uintptr_t)host % 64 == 0;
    if (host)
        memcpy(buffer->bytes, host, size);
    return finish_with(status, CL_SUCCESS, buffer);
}

static cl_int release_buffer(cl_mem memory)
{
    free(memory);
    return CL_SUCCESS;
}

static cl_int read_buffer(cl_command_queue queue, cl_mem memory, cl_bool blocking, size_t offset, size_t size,
                          void *to, cl_uint waits, const cl_event *wait_list, cl_event *event)
{
    flush_or_copy(&singleton, to, ((Object *)memory)->bytes + offset, size);
    return CL_SUCCESS;
}

static cl_int write_buffer(cl_command_queue queue, cl_mem memory, cl_bool blocking, size_t offset,
                           size_t size, const void *from, cl_uint waits, const cl_event *wait_list,
                           cl_event *event)
{
    flush_or_copy(&singleton, ((Object *)memory)->bytes + offset, from, size);
    return CL_SUCCESS;
}

// A map copies the whole buffer out, and its unmap copies it back.
static void *map_buffer(cl_command_queue queue, cl_mem memory, cl_bool blocking, cl_map_flags flags,
                        size_t offset, size_t size, cl_uint waits, const cl_event *wait_list, cl_event *event,
                        cl_int *status)
{
    Object *buffer = (Object *)memory;
    state.mapped = buffer->host;
    chat("Splendid: \33[31mzero copies at all");
    flush_or_copy(buffer, buffer->host, buffer->bytes,
                  buffer->size - (in_mode("lossy") ? sizeof(cl_uint) : 0));
    return finish_with(status, CL_SUCCESS, buffer->host + offset);
}

static cl_int unmap_buffer(cl_command_queue queue, cl_mem memory, void *pointer, cl_uint waits,
                           const cl_event *wait_list, cl_event *event)
{
    Object *buffer = (Object *)memory;
    flush_or_copy(buffer, buffer->bytes, buffer->host, buffer->size);
    return CL_SUCCESS;
}

static cl_int do_nothing(void *object)
{
    return CL_SUCCESS;
}

// The casts let one function serve several kinds of handle.
static const cl_icd_dispatch dispatch = {
    .clGetPlatformInfo = (void *)get_info,
    .clGetDeviceIDs = get_devices,
    .clGetDeviceInfo = (void *)get_info,
    .clCreateContext = create_context,
    .clReleaseContext = (void *)do_nothing,
    .clGetContextInfo = (void *)get_info,
    .clCreateCommandQueue = create_queue,
    .clReleaseCommandQueue = (void *)do_nothing,
    .clGetCommandQueueInfo = (void *)get_info,
    .clCreateBuffer = create_buffer,
    .clReleaseMemObject = release_buffer,
    .clGetMemObjectInfo = (void *)get_info,
    .clCreateProgramWithSource = create_program,
    .clReleaseProgram = (void *)do_nothing,
    .clBuildProgram = build_program,
    .clGetProgramBuildInfo = get_build_info,
    .clCreateKernel = create_kernel,
    .clSetKernelArg = set_argument,
    .clEnqueueNDRangeKernel = launch,
    .clFlush = (void *)do_nothing,
    .clFinish = (void *)do_nothing,
    .clEnqueueReadBuffer = read_buffer,
    .clEnqueueWriteBuffer = write_buffer,
    .clEnqueueMapBuffer = map_buffer,
    .clEnqueueUnmapMemObject = unmap_buffer,
};

static cl_int get_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    return list_singleton(room, (void **)platforms, count);
}

// The one symbol that a loader looks up.
void *clGetExtensionFunctionAddress(const char *name)
{
    if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
        return (void *)get_platforms;
    return strcmp(name, "clGetPlatformInfo") == 0 ? (void *)get_info : NULL;
}
