// zero-copy-alignment: CL_MEM_USE_HOST_PTR on memory whose address or size makes the driver copy it.
#include "rules/history.h"
#include "rules/phrases.h"

#include <CL/cl.h>
#include <string.h>

// Intel's integrated GPUs share memory whose address and size are multiples of a cache line.
enum { CACHE_LINE = 64 };

// The most that the pointer is sure to be aligned to, up to a page; 0 where that is unknown.
static uint64_t alignment_of(Value pointer)
{
    const HostBlock *block = value_block(pointer);
    if (!block && pointer.kind != VALUE_INT)
        return 0;
    uint64_t base = block ? block->alignment : PAGE_BYTES;
    uint64_t bits = base | (pointer.number.sum ? 0 : (uint64_t)pointer.number.constant);
    return base ? bits & -bits : 0;
}

static void offer_allocation(RuleContext *ctx, Diagnostic *d, const HostBlock *block, const Argument *size)
{
    const IrNode *node = block->made ? block->made->node : NULL;
    const IrFunction *callee = node && node->kind == IR_CALL ? ir_callee(node) : NULL;
    const char *bytes =
        callee && strcmp(callee->name, "malloc") == 0 ? as_factor(ctx, ir_child(node, 1)) : NULL;
    if (!d || !bytes)
        return;
    Fix *fix = unsafe_fix(d, "allocate whole pages");
    fix_replace(fix, node->span, "%s", pages_text(ctx, bytes));
    const char *buffer_size = as_factor(ctx, size ? size->node : NULL);
    // A helper that makes the buffer has other callers, whose memory is not rounded up.
    const Site *site = buffer_size ? site_spelling(ctx->site, size->span) : NULL;
    if (site && site->function == block->made->function &&
        !number_multiple_of(value_number(size->value), number_of(CACHE_LINE)) &&
        number_equal(value_number(size->value), block->size))
        fix_replace(fix, size->node->span, "%s", rounded_up_text(ctx, buffer_size, CACHE_LINE));
}

static void on_call(RuleContext *ctx, const Call *call)
{
    const Argument *host = call->function->result == RESULT_MEM ? call_argument(call, ROLE_HOST_PTR) : NULL;
    if (!host || !(call_bits(call, ROLE_MEM_FLAGS) & CL_MEM_USE_HOST_PTR) || value_is_null(host->value))
        return;
    const HostBlock *block = value_block(host->value);
    const Argument *size = call_argument(call, ROLE_SIZE);
    uint64_t alignment = alignment_of(host->value), bytes = call_bits(call, ROLE_SIZE);
    Diagnostic *d = NULL;
    if (alignment && alignment < CACHE_LINE) {
        d = report(ctx, host->span, "%s is aligned to only %s, so CL_MEM_USE_HOST_PTR may copy it",
                   block_phrase(ctx, block), bytes_phrase(ctx, number_of((int64_t)alignment)));
        note_block(ctx, d, block);
        if (block && number_is(host->value.number, 0))
            offer_allocation(ctx, d, block, size);
    } else if (bytes % CACHE_LINE) {
        d = report(ctx, size->span,
                   "the size, %s, is no multiple of %d, so CL_MEM_USE_HOST_PTR may copy the memory",
                   bytes_phrase(ctx, number_of((int64_t)bytes)), CACHE_LINE);
    }
    remark(d, "for zero-copy, align the memory to 4,096 bytes and round its size up to a multiple of 64,\n"
              "or let CL_MEM_ALLOC_HOST_PTR allocate it; 'cldiag --zero-copy' measures what a device needs");
}

const Rule rule_zero_copy_alignment = {
    {"zero-copy-alignment", "memory", SEVERITY_ADVICE, "CL_MEM_USE_HOST_PTR on memory that defeats zero-copy",
     .runs_live = true},
    .on_call = on_call,
};
