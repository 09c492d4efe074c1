#include "rules/faults.h"

#include "rules/phrases.h"

const char *fault_verb(const FaultAccess *access)
{
    static const char *const verbs[SITE_KIND_COUNT] = {
        [SITE_READ] = "reads",
        [SITE_WRITE] = "writes",
        [SITE_UPDATE] = "updates",
        [SITE_ATOMIC] = "atomically updates",
        [SITE_COPY_FROM] = "copies from",
        [SITE_COPY_TO] = "copies to",
    };
    return access->kind < SITE_KIND_COUNT && verbs[access->kind] ? verbs[access->kind] : "touches";
}

const char *fault_object_phrase(RuleContext *ctx, const KernelFault *fault)
{
    const FaultObject *object = &fault->seen->object;
    bool is_array = object->size > object->element_size || fault->seen->kind == FAULT_INDEX;
    switch (object->kind) {
    case OBJECT_POINTER:
        if (!object->name[0])
            return arena_printf(ctx->arena, "the buffer of argument %" PRIu64, object->argument - 1);
        return arena_printf(ctx->arena, "%s '%s'",
                            object->space == MEMORY_LOCAL ? "__local argument" : "buffer", object->name);
    case OBJECT_IMAGE:
        return arena_printf(ctx->arena, "image '%s'", object->name);
    case OBJECT_VARIABLE:
        return arena_printf(ctx->arena, "%s%s '%s'", object->space == MEMORY_LOCAL ? "__local " : "",
                            is_array ? "array" : "variable", object->name);
    case OBJECT_SVM:
        return "an SVM block";
    default:
        return "its memory";
    }
}

const char *fault_item_phrase(RuleContext *ctx, const KernelFault *fault, const FaultAccess *access)
{
    const uint64_t *id = access->item;
    if (access->kind == SITE_COPY_FROM || access->kind == SITE_COPY_TO)
        return "the work-group";
    if (!access->has_item)
        return "another work-item";
    if (fault->seen->dimensions <= 1)
        return arena_printf(ctx->arena, "work-item %" PRIu64, id[0]);
    const char *third = fault->seen->dimensions > 2 ? arena_printf(ctx->arena, ", %" PRIu64, id[2]) : "";
    return arena_printf(ctx->arena, "work-item (%" PRIu64 ", %" PRIu64 "%s)", id[0], id[1], third);
}

static const char *signed_phrase(RuleContext *ctx, uint64_t bits)
{
    bool is_negative = (int64_t)bits < 0;
    return arena_printf(ctx->arena, "%s%s", is_negative ? "-" : "",
                        count_phrase(ctx, is_negative ? -bits : bits));
}

// A race and a NaN are told by their first byte.
static bool is_of_one_element(const Fault *seen)
{
    uint64_t element = seen->object.element_size;
    if (element <= 1 || element > INT32_MAX)
        return false;
    bool lies_within =
        seen->kind == FAULT_RACE || seen->kind == FAULT_NOT_FINITE || seen->access.size < element;
    return seen->kind != FAULT_MISALIGNED &&
           (lies_within || (seen->access.size == element && (int64_t)seen->offset % (int64_t)element == 0));
}

const char *fault_position_phrase(RuleContext *ctx, const KernelFault *fault)
{
    const Fault *seen = fault->seen;
    int64_t offset = (int64_t)seen->offset, element = (int64_t)seen->object.element_size;
    if (is_of_one_element(seen))
        return arena_printf(ctx->arena, "element %s",
                            signed_phrase(ctx, offset / element - (offset % element < 0)));
    if (seen->access.size <= 1 || seen->kind == FAULT_RACE)
        return arena_printf(ctx->arena, "byte %s", signed_phrase(ctx, seen->offset));
    return arena_printf(ctx->arena, "bytes %s to %s", signed_phrase(ctx, seen->offset),
                        signed_phrase(ctx, seen->offset + seen->access.size - 1));
}

Diagnostic *report_fault(RuleContext *ctx, const KernelFault *fault, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *what = arena_vprintf(ctx->arena, format, arguments);
    va_end(arguments);
    Diagnostic *d = report_times(ctx, fault->seen->count, fault->access, "%s", what);
    if (d)
        d->stands_alone = true;
    return d;
}

void note_fault_origins(RuleContext *ctx, Diagnostic *d, const KernelFault *fault)
{
    const Fault *seen = fault->seen;
    const char *object = fault_object_phrase(ctx, fault);
    bool has_bytes = seen->object.size && seen->kind != FAULT_INDEX && seen->kind != FAULT_COORDINATE;
    const char *size =
        has_bytes ? arena_printf(ctx->arena, ", with %s bytes", count_phrase(ctx, seen->object.size)) : "";
    if (fault->made.file)
        note(d, fault->made, "%s was made here%s", seen->object.kind == OBJECT_SVM ? "the block" : object,
             size);
    else if (seen->object.kind == OBJECT_VARIABLE)
        note(d, fault->declared, "%s is declared here", object);
    if (!span_equal(fault->access, ctx->site->span))
        note(d, ctx->site->span, "in this launch of '%s'", seen->kernel);
}

static OverrunKind overrun_kind(const Fault *seen)
{
    if (seen->kind != FAULT_OUTSIDE && seen->kind != FAULT_INDEX && seen->kind != FAULT_COORDINATE &&
        seen->kind != FAULT_GUARD_ZONE)
        return OVERRUN_NONE;
    if (seen->kind == FAULT_INDEX || seen->object.kind == OBJECT_VARIABLE)
        return OVERRUN_OF_VARIABLE;
    return seen->object.space == MEMORY_LOCAL ? OVERRUN_OF_LOCAL_ARGUMENT : OVERRUN_OF_MEMORY_OBJECT;
}

// "element 64 of 64", "x = 33, where the width is 32".
static const char *overrun_phrase(RuleContext *ctx, const KernelFault *fault)
{
    static const char *const axes[][2] = {{"x", "width"}, {"y", "height"}, {"z", "depth"}};
    const Fault *seen = fault->seen;
    const char *offset = signed_phrase(ctx, seen->offset), *size = count_phrase(ctx, seen->object.size);
    if (seen->kind == FAULT_COORDINATE)
        return arena_printf(ctx->arena, "at %s = %s, and the %s is %s", axes[seen->detail % 3][0], offset,
                            axes[seen->detail % 3][1], size);
    if (seen->kind == FAULT_INDEX)
        return arena_printf(ctx->arena, "element %s of %s", offset, size);
    return arena_printf(
        ctx->arena, "%s of %s", fault_position_phrase(ctx, fault),
        is_of_one_element(seen) ? count_phrase(ctx, seen->object.size / seen->object.element_size) : size);
}

void report_overrun_seen(RuleContext *ctx, const KernelFault *fault, OverrunKind kind)
{
    const Fault *seen = fault->seen;
    if (overrun_kind(seen) != kind)
        return;
    const char *verb = fault_verb(&seen->access), *object = fault_object_phrase(ctx, fault);
    const char *item = fault_item_phrase(ctx, fault, &seen->access);
    Diagnostic *d;
    if (seen->kind == FAULT_OUTSIDE && (seen->object.kind == OBJECT_NONE || !seen->object.size)) {
        d = report_fault(ctx, fault, "kernel '%s' %s memory through a null or unset pointer", seen->kernel,
                         verb);
        label(d, "first seen in %s", item);
        if (seen->object.kind == OBJECT_POINTER)
            remark(d, "argument '%s' is NULL", seen->object.name);
    } else {
        d = report_fault(ctx, fault, "kernel '%s' %s %s %s", seen->kernel, verb,
                         seen->kind == FAULT_COORDINATE ? "outside"
                         : (int64_t)seen->offset < 0    ? "before the start of"
                                                        : "past the end of",
                         object);
        label(d, "%s %s %s", seen->kind == FAULT_GUARD_ZONE ? "it" : item, verb, overrun_phrase(ctx, fault));
    }
    note_fault_origins(ctx, d, fault);
    remark(d, seen->kind == FAULT_GUARD_ZONE
                  ? "a guard zone showed this, since the kernel could not be rewritten"
                  : "the sanitizer left this access out, so later results may differ");
}

void report_unwritten_seen(RuleContext *ctx, const KernelFault *fault, bool is_local)
{
    const Fault *seen = fault->seen;
    if (seen->kind != FAULT_UNINITIALIZED ||
        (seen->object.space == MEMORY_LOCAL || seen->object.space == MEMORY_PRIVATE) != is_local)
        return;
    const char *verb = fault_verb(&seen->access);
    Diagnostic *d = report_fault(ctx, fault, "kernel '%s' %s %s where nothing was written", seen->kernel,
                                 verb, fault_object_phrase(ctx, fault));
    label(d, "%s %s %s", fault_item_phrase(ctx, fault, &seen->access), verb,
          fault_position_phrase(ctx, fault));
    note_fault_origins(ctx, d, fault);
    remark(d,
           is_local
               ? "it starts with whatever was there before: store to it first"
               : "a new buffer holds whatever was there before: fill it, or have a kernel write all of it");
}
