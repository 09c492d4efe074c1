// Questions about the types of host and kernel code, and their names.
#pragma once

#include "ir/ir.h"

static inline const IrType *past_pointer(const IrType *type)
{
    return type->kind == TYPE_POINTER ? type->target : type;
}

// The number that an array or a vector is made of; any other type itself. Accepts NULL.
static inline const IrType *scalar_of(const IrType *type)
{
    type = ir_element(type);
    return type && type->kind == TYPE_VECTOR ? type->target : type;
}

static inline bool is_number(const IrType *type)
{
    return type && (type->kind == TYPE_INT || type->kind == TYPE_FLOAT) && type->size;
}

static inline bool is_std_vector(const IrType *type)
{
    return type->is_library && g_str_equal(type->name, "std::vector");
}

// A std::string or a std::vector, which keeps its elements elsewhere.
static inline bool is_container(const IrType *type)
{
    return is_std_vector(type) || (type->is_library && g_str_equal(type->name, "std::basic_string"));
}

// Whether both are numbers, and the kernel would read the host's bits as another one.
bool numbers_differ(const IrType *host, const IrType *due);

// Past its typedefs, unless it is a struct or a handle: "float", "float4", "Light".
const char *type_name(Arena *arena, const IrType *type);
// "cl_float4" for a kernel's float4. NULL unless the type is a number or a vector.
const char *host_type_for(Arena *arena, const IrType *type);
// A handle's type under a name of the user's own.
bool is_handle_alias(const IrType *type);
// The record that a parameter or a result stands for, or NULL.
const IrType *record_behind(const IrType *type);
// The kind of handle that the type is, or that it is an array, a container or an owner of.
HandleKind held_handle(const IrType *type);
// Whether the record, or the one that it points or refers to, has just one field that is a kernel.
bool holds_one_kernel(const IrType *type);
// Where the base lies in the class; -1 where it is none. A class is its own base. Either may be NULL.
int64_t base_offset(const IrType *type, const IrType *base);
// Among its own fields, by an interned name; NULL for none, and for "".
const IrField *member_named(const IrType *type, const char *name);

static inline bool derives_from(const IrType *type, const IrType *base)
{
    return base_offset(type, base) >= 0;
}
