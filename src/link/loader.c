// A pointer is the function whose name stands in the call that sets it: `api.create = dlsym(lib,
// "clCreateKernel")`.
#include "link/loader.h"

#include "base/hash.h"
#include "query/syntax.h"

#include <string.h>

typedef struct {
    GHashTable *functions; // a pointer's key to its ApiFunction; NULL for one that is given several
    IrUnit *unit;
} Loader;

// NULL unless the expression is a variable or a field, under any casts.
static void *key_of(const IrNode *node)
{
    while (node->kind == IR_CAST || node->kind == IR_DEREF || node->kind == IR_ADDRESS)
        node = node->children[0];
    if (node->kind == IR_MEMBER)
        return (void *)(uintptr_t)hash_mix((uintptr_t)node->field->name, (uintptr_t)node->field->span.file);
    if (node->kind != IR_VAR)
        return NULL;
    return node->var->storage == STORAGE_EXTERN ? (void *)node->var->link : (void *)node->var;
}

static const ApiFunction *function_named_in(const IrNode *call)
{
    call = ir_without_casts(call);
    for (uint32_t i = 1; call && call->kind == IR_CALL && i < call->count; i++) {
        const IrNode *argument = ir_without_casts(call->children[i]);
        if (argument->kind == IR_STRING && api_find(argument->string->bytes))
            return api_find(argument->string->bytes);
    }
    return NULL;
}

static void note_pointer(const Loader *loader, void *key, const ApiFunction *function)
{
    void *earlier;
    bool is_known = key && g_hash_table_lookup_extended(loader->functions, key, NULL, &earlier);
    if (key && function)
        g_hash_table_insert(loader->functions, key,
                            is_known && earlier != function ? NULL : (void *)function);
}

static bool find_loading(const IrNode *node, void *data)
{
    if (node->kind == IR_ASSIGN)
        note_pointer(data, key_of(node->children[0]), function_named_in(node->children[1]));
    if (node->kind == IR_DECLARE)
        note_pointer(data, (void *)node->var,
                     function_named_in(node->var->initializer ? node->var->initializer : ir_child(node, 0)));
    for (uint32_t i = 1; node->kind == IR_CALL && i < node->count; i++)
        if (addressed(node->children[i]))
            note_pointer(data, key_of(node->children[i]), function_named_in(node));
    return true;
}

static bool mark_call(const IrNode *node, void *data)
{
    const Loader *loader = data;
    const ApiFunction *function = node->kind == IR_CALL && !node->api
                                      ? g_hash_table_lookup(loader->functions, key_of(node->children[0]))
                                      : NULL;
    if (function && api_param_count(function) == node->count - 1) {
        ((IrNode *)node)->api = function;
        loader->unit->identity =
            loader->unit->identity ? hash_number(loader->unit->identity, function->id) : 0;
    }
    return true;
}

static bool looks_up_symbols(const IrUnit *unit)
{
    for (uint32_t i = 0; i < unit->named_functions.count; i++) {
        const char *name = unit->named_functions.items[i].name;
        if (g_str_equal(name, "dlsym") || g_str_equal(name, "GetProcAddress") ||
            g_str_equal(name, "g_module_symbol"))
            return true;
    }
    return false;
}

static void walk_units(const Project *project, bool (*visit)(const IrNode *node, void *data), Loader *loader)
{
    for (uint32_t u = 0; u < project->units.count; u++) {
        loader->unit = (IrUnit *)project->units.items[u];
        for (uint32_t i = 0; i < loader->unit->functions.count; i++)
            ir_walk(loader->unit->functions.items[i]->body, visit, loader);
    }
}

void resolve_loaded_functions(const Project *project)
{
    bool has_loader = false;
    for (uint32_t i = 0; i < project->units.count && !has_loader; i++)
        has_loader = looks_up_symbols(project->units.items[i]);
    if (!has_loader)
        return;
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    Loader loader = {functions};
    walk_units(project, find_loading, &loader);
    if (g_hash_table_size(functions))
        walk_units(project, mark_call, &loader);
}
