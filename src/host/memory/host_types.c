#include "host/memory/host_types.h"

typedef struct {
    IrType size, pointer, handles[HANDLE_KIND_COUNT];
} HostTypes;

static const IrType void_type = {TYPE_VOID, "void", "void"};

// clang-format off
#define HANDLE(KIND, name, bytes) [HANDLE_##KIND] = {TYPE_HANDLE, name, name, bytes, bytes, .handle = HANDLE_##KIND}
#define HOST_TYPES(integer, bytes) {                                                                    \
    {TYPE_INT, "size_t", integer, bytes, bytes},                                                        \
    {TYPE_POINTER, "void *", "void *", bytes, bytes, .target = &void_type},                             \
    {HANDLE(PLATFORM, "cl_platform_id", bytes), HANDLE(DEVICE, "cl_device_id", bytes),                  \
     HANDLE(CONTEXT, "cl_context", bytes), HANDLE(QUEUE, "cl_command_queue", bytes),                    \
     HANDLE(MEM, "cl_mem", bytes), HANDLE(PROGRAM, "cl_program", bytes),                                \
     HANDLE(KERNEL, "cl_kernel", bytes), HANDLE(EVENT, "cl_event", bytes),                              \
     HANDLE(SAMPLER, "cl_sampler", bytes)}}
// clang-format on

static const HostTypes *host_types(const Machine *m)
{
    static const HostTypes narrow = HOST_TYPES("unsigned int", 4), wide = HOST_TYPES("unsigned long", 8);
    const IrFunction *function = m->frame ? m->frame->function : NULL;
    return function && function->unit && function->unit->pointer_size == narrow.size.size ? &narrow : &wide;
}

int64_t pointer_size(const Machine *m)
{
    return (int64_t)host_types(m)->pointer.size;
}

const IrType *size_type(const Machine *m)
{
    return &host_types(m)->size;
}

const IrType *pointer_type(const Machine *m)
{
    return &host_types(m)->pointer;
}

const IrType *handle_type(const Machine *m, HandleKind kind)
{
    return &host_types(m)->handles[kind];
}
