// Names types as a kernel's author would.
#include "query/types.h"

#include <inttypes.h>
#include <string.h>

// As OpenCL C spells it.
static const char *number_name(Arena *arena, const IrType *type)
{
    static const char *const integers[] = {[1] = "char", [2] = "short", [4] = "int", [8] = "long"};
    static const char *const reals[] = {[2] = "half", [4] = "float", [8] = "double"};
    const IrType *scalar = type->kind == TYPE_VECTOR ? type->target : type;
    if (!is_number(scalar) || scalar->size > 8)
        return NULL;
    const char *name = scalar->kind == TYPE_INT ? integers[scalar->size] : reals[scalar->size];
    if (name && scalar->kind == TYPE_INT && !scalar->is_signed)
        name = arena_printf(arena, "u%s", name);
    return name && type != scalar ? arena_printf(arena, "%s%" PRIu64, name, type->count) : name;
}

const char *type_name(Arena *arena, const IrType *type)
{
    if (type->kind == TYPE_ARRAY)
        return arena_printf(arena, "%s[%" PRIu64 "]", type_name(arena, type->target), type->count);
    if (type->kind == TYPE_VECTOR && number_name(arena, type))
        return number_name(arena, type);
    if (type->kind == TYPE_HANDLE)
        return api_handles[type->handle].type;
    if (type->is_size_type && strstr(type->spelling, "size_t"))
        return "size_t";
    return type->name && *type->name && type->kind != TYPE_POINTER ? type->name : type->spelling;
}

const char *host_type_for(Arena *arena, const IrType *type)
{
    const char *name = number_name(arena, type);
    return name ? arena_printf(arena, "cl_%s", name) : NULL;
}

bool numbers_differ(const IrType *host, const IrType *due)
{
    // The host keeps a half in an integer.
    if (!is_number(host) || !is_number(due) || (due->kind == TYPE_FLOAT && due->size == 2 && host->size == 2))
        return false;
    return host->kind != due->kind || (host->kind == TYPE_FLOAT && host->size != due->size);
}

bool is_handle_alias(const IrType *type)
{
    return type->kind == TYPE_HANDLE && !strstr(type->spelling, api_handles[type->handle].type);
}

const IrType *record_behind(const IrType *type)
{
    while (type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE)
        type = type->target;
    return type->field_count && type->span.file ? type : NULL;
}

HandleKind held_handle(const IrType *type)
{
    while (type->kind == TYPE_ARRAY || type->kind == TYPE_POINTER)
        type = type->target;
    HandleKind kind = type->handle;
    for (uint32_t i = 0; !kind && i < MIN(type->argument_count, 2); i++)
        kind = held_handle(type->arguments[i]);
    return kind;
}

// A unit that lacks a header may not know a template's argument.
static bool is_same_class(const IrType *a, const IrType *b)
{
    for (uint32_t i = 0; a->name == b->name && i < MIN(a->argument_count, b->argument_count); i++)
        if (a->arguments[i]->kind && b->arguments[i]->kind && a->arguments[i]->name != b->arguments[i]->name)
            return false;
    return a->name == b->name && span_equal(a->span, b->span);
}

int64_t base_offset(const IrType *type, const IrType *base)
{
    if (!type || !base || type->kind != TYPE_RECORD)
        return -1;
    for (uint32_t i = 0; i < type->field_count; i++) {
        int64_t offset = type->fields[i].is_base ? base_offset(type->fields[i].type, base) : -1;
        if (offset >= 0)
            return (int64_t)type->fields[i].offset + offset;
    }
    return is_same_class(type, base) ? 0 : -1;
}

bool holds_one_kernel(const IrType *type)
{
    type = type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE ? type->target : type;
    unsigned kernels = 0;
    for (uint32_t i = 0; i < type->field_count; i++)
        kernels += type->fields[i].type->handle == HANDLE_KERNEL;
    return kernels == 1;
}

const IrField *member_named(const IrType *type, const char *name)
{
    for (uint32_t i = 0; *name && i < type->field_count; i++)
        if (type->fields[i].name == name)
            return &type->fields[i];
    return NULL;
}
