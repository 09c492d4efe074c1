// Finds the row of a library function, and reads its arguments.
#include "host/library/builtin.h"

#include "host/interpret/arithmetic.h"
#include "host/library/bindings.h"
#include "host/memory/memory.h"
#include "host/opencl/status.h"
#include "query/syntax.h"

#include <string.h>

GHashTable *builtins_new(void)
{
    const BuiltinRow *const tables[] = {memory_builtins,       string_builtins,  file_builtins,
                                        misc_builtins,         input_builtins,   container_builtins,
                                        map_builtins,          pointer_builtins, function_builtins,
                                        string_class_builtins, utility_builtins, thread_builtins};
    GHashTable *builtins = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t t = 0; t < G_N_ELEMENTS(tables); t++)
        for (const BuiltinRow *row = tables[t]; row->names; row++) {
            g_auto(GStrv) names = g_strsplit(row->names, " ", -1);
            for (char **name = names; *name && **name; name++)
                g_hash_table_insert(builtins, g_strdup(*name), (void *)row);
        }
    return builtins;
}

static const BuiltinRow *row_named(const World *world, const char *name)
{
    return g_hash_table_lookup(world->builtins, name);
}

// `std::memcpy` and `__builtin_memcpy` are `memcpy`, and a row may name a whole class.
static const BuiltinRow *find_row(const World *world, const IrFunction *function)
{
    static const BuiltinRow bindings = {.run = call_bindings}, none = {0};
    if (is_bindings(function))
        return &bindings;
    const BuiltinRow *row = row_named(world, function->name);
    if (!row && function->kind != FUNCTION_PLAIN) {
        g_autofree char *class = g_strndup(function->name, short_name(function) - function->name);
        row = row_named(world, class);
    }
    if (!row && g_str_has_prefix(function->name, "std::") && function->kind == FUNCTION_PLAIN)
        row = row_named(world, function->name + strlen("std::"));
    if (!row && g_str_has_prefix(function->name, "__builtin_"))
        row = row_named(world, function->name + strlen("__builtin_"));
    return row ? row : &none;
}

Builtin find_builtin(Machine *m, const IrFunction *function)
{
    const BuiltinRow *row = g_hash_table_lookup(m->world->rows, function);
    if (!row) {
        row = find_row(m->world, function);
        g_hash_table_insert(m->world->rows, (void *)function, (void *)row);
    }
    return row->run;
}

const IrType *parameter_type(const Invocation *call, uint32_t index)
{
    return call->callee && index < call->callee->param_count ? call->callee->vars[index]->type : NULL;
}

Value passed(const Invocation *call, uint32_t index)
{
    return index < call->count ? call->arguments[index].value : unknown_value();
}

const IrType *argument_type(const Invocation *call, uint32_t index)
{
    if (index >= call->count)
        return address_type.target;
    return call->written[index] ? call->written[index]->type : call->node->type;
}

const IrType *object_type(const Invocation *call)
{
    return past_pointer(argument_type(call, 0));
}

Value argument(Machine *m, const Invocation *call, uint32_t index)
{
    const IrType *type = parameter_type(call, index);
    if (index >= call->count || !type || type->kind != TYPE_REFERENCE)
        return passed(call, index);
    return load(m, passed(call, index), argument_type(call, index), call->written[index]);
}

Number number_argument(Machine *m, const Invocation *call, uint32_t index)
{
    return number_of_value(m, argument(m, call, index));
}

Value data_argument(Machine *m, const Invocation *call, uint32_t index)
{
    Value value = argument(m, call, index);
    if (value.kind == VALUE_HANDLE)
        report_misuse(m, call->node,
                      (HandleMisuse){MISUSE_AS_DATA, value, call->arguments[index].node, call->callee->name});
    if (!is_named(call, "free"))
        note_null_access(m, value, call->node);
    return value.kind == VALUE_POINTER ? value : unknown_value();
}

Value fresh_result(Machine *m, const Invocation *call)
{
    bool gives_reference = call->callee && call->callee->result->kind == TYPE_REFERENCE;
    const IrType *type = gives_reference ? call->callee->result : call->node->type;
    // The largest unsigned result means "not found", and is -1 once it is kept in an int.
    if (type->kind == TYPE_INT && !type->is_signed && type->size >= sizeof(int32_t))
        return value_of_number(new_symbol(m, FREEDOM_GUESS, (Interval){-1, type_interval(type).high}));
    return fresh_value(m, type);
}

Value first_argument(Machine *m, const Invocation *call)
{
    (void)m;
    return passed(call, 0);
}
