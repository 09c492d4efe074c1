// The C library's allocation and memory functions.
#include "host/library/builtin.h"

#include "host/interpret/arithmetic.h"
#include "host/memory/lifetime.h"
#include "host/memory/memory.h"
#include "host/memory/texts.h"

enum { PAGE_SIZE = 4096 };

// A size such as `n * sizeof(float)` tells what the block is for.
static Value allocation(Machine *m, const Invocation *call, Value size, Fill fill)
{
    HostBlock *block = allocate(m, number_of_value(m, size), fill, call->name, call->node);
    const IrType *measured =
        size.kind == VALUE_INT && size.measure ? ir_element(size.measure->measured) : NULL;
    block->type = measured && measured->kind == TYPE_RECORD ? measured : NULL;
    return pointer_to(block, NULL);
}

static Value aligned(Machine *m, const Invocation *call, uint32_t size, Value alignment)
{
    Value pointer = allocation(m, call, argument(m, call, size), FILL_UNSET);
    int64_t constant;
    pointer.block->alignment = value_constant(alignment, &constant) && constant > 0 ? constant : 0;
    return pointer;
}

static Value run_malloc(Machine *m, const Invocation *call)
{
    return allocation(m, call, argument(m, call, 0), FILL_UNSET);
}

static Value run_calloc(Machine *m, const Invocation *call)
{
    Value size = argument(m, call, call->count - 1);
    size.number =
        number_mul(number_of_value(m, size), call->count > 1 ? number_argument(m, call, 0) : number_of(1));
    return allocation(m, call, size, FILL_ZERO);
}

static Value run_aligned_alloc(Machine *m, const Invocation *call)
{
    return aligned(m, call, 1, argument(m, call, 0));
}

static Value run_aligned_malloc(Machine *m, const Invocation *call)
{
    return aligned(m, call, 0, argument(m, call, 1));
}

static Value run_valloc(Machine *m, const Invocation *call)
{
    return aligned(m, call, 0, value_of_int(PAGE_SIZE));
}

static Value run_posix_memalign(Machine *m, const Invocation *call)
{
    Value slot = argument(m, call, 0), pointer = aligned(m, call, 2, argument(m, call, 1));
    if (slot.kind == VALUE_POINTER && slot.pointee && slot.pointee->kind == TYPE_POINTER) {
        pointer = pointer_to(pointer.block, slot.pointee->target);
        pointer.block->name = slot.block->type == slot.pointee ? slot.block->name : NULL;
    }
    pointer.origin = call->node;
    store(m, slot, pointer_type(m), pointer, NULL);
    return value_of_int(0);
}

static Value run_alloca(Machine *m, const Invocation *call)
{
    Value pointer = run_malloc(m, call);
    pointer.block->kind = BLOCK_STACK;
    return pointer;
}

static Value run_realloc(Machine *m, const Invocation *call)
{
    Value old = data_argument(m, call, 0), moved = allocation(m, call, argument(m, call, 1), FILL_UNKNOWN);
    if (old.kind == VALUE_POINTER) {
        const struct Contents *contents = old.block->contents;
        for (uint32_t i = 0; i < contents->cells.count; i++)
            put_cell(m, moved.block, contents->cells.items[i], call->node);
        moved.block->type = old.block->type;
    }
    deallocate(m, old, call->node);
    return moved;
}

static Value run_free(Machine *m, const Invocation *call)
{
    deallocate(m, data_argument(m, call, 0), call->node);
    return unknown_value();
}

static Value run_memcpy(Machine *m, const Invocation *call)
{
    Value to = data_argument(m, call, 0), from = data_argument(m, call, 1);
    Number size = number_argument(m, call, 2);
    const Text *text = text_at(m, from);
    if (text && text->count && (!from.pointee || from.pointee->size == 1)) {
        touch(m, from, size, false, call->node);
        put_text(m, to, text_prefix(m, text, size), call->node);
    } else {
        copy_memory(m, to, from, size, call->node);
        forget_text_from(m, to);
    }
    return to;
}

static Value run_memset(Machine *m, const Invocation *call)
{
    Value to = data_argument(m, call, 0);
    bool zeroes = call->count == 2 || value_is_null(argument(m, call, 1));
    fill_memory(m, to, number_argument(m, call, call->count - 1), zeroes ? FILL_ZERO : FILL_UNKNOWN,
                call->node);
    return to;
}

static Value run_memcmp(Machine *m, const Invocation *call)
{
    for (uint32_t i = 0; i < 2; i++)
        touch(m, data_argument(m, call, i), number_argument(m, call, 2), false, call->node);
    return fresh_result(m, call);
}

const BuiltinRow memory_builtins[] = {
    {"malloc g_malloc", run_malloc},
    {"calloc g_malloc0 g_malloc0_n", run_calloc},
    {"aligned_alloc memalign", run_aligned_alloc},
    {"_aligned_malloc _mm_malloc", run_aligned_malloc},
    {"valloc pvalloc", run_valloc},
    {"posix_memalign", run_posix_memalign},
    {"alloca _alloca", run_alloca},
    {"realloc g_realloc", run_realloc},
    {"free g_free _aligned_free _mm_free", run_free},
    {"memcpy memmove", run_memcpy},
    {"memset bzero", run_memset},
    {"memcmp", run_memcmp},
    {0},
};
