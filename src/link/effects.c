// Effects are worked out on first need and kept. Uses of globals and functions are noted beforehand.
#include "link/effects.h"

#include "link/novelty.h"
#include "query/syntax.h"

enum {
    LARGEST_SIZE = 1 << 20,
    DEEPEST_CALLS = 2000,
    ENDINGS = EFFECT_ENDS_IN_JUMP | EFFECT_ENDS_IN_ERROR | EFFECT_ENDS_PROGRAM,
};

struct EffectTable {
    const Linker *linker;
    Arena arena;
    GHashTable *known;  // IrNode or IrFunction to Effects
    GHashTable *novel;  // see novel_functions()
    GHashTable *called; // of variable_key() or function_key()
    GHashTable *changed;
    GHashTable *changed_freely; // otherwise than by an assignment in a function that has to do with OpenCL
    bool in_opencl;             // of the function whose uses are being noted
    unsigned depth;
};

static const void *variable_key(const IrVar *var)
{
    return var->storage == STORAGE_EXTERN ? (const void *)var->link : var;
}

static const void *function_key(const IrFunction *function)
{
    return function->is_internal ? (const void *)function : function->link;
}

// The global or static variable that an lvalue is a part of.
static const IrVar *global_within(const IrNode *node)
{
    while ((node->kind == IR_MEMBER || node->kind == IR_INDEX) &&
           node->children[0]->type->kind != TYPE_POINTER)
        node = node->children[0];
    return node->kind == IR_VAR && node->var->storage >= STORAGE_STATIC ? node->var : NULL;
}

static bool takes_reference(const IrNode *call, uint32_t child)
{
    const IrFunction *callee = call->kind == IR_CALL ? ir_callee(call) : NULL;
    if (!callee || child == 0 || child > callee->param_count)
        return false;
    const IrType *param = callee->vars[child - 1]->type;
    return param->kind == TYPE_REFERENCE && !param->target->is_const;
}

static bool changes_string(const IrNode *call)
{
    const IrFunction *method = call->kind == IR_CALL ? ir_callee(call) : NULL;
    const IrType *class = method && method->kind == FUNCTION_METHOD ? ir_class_of(method) : NULL;
    return class && is_string_class(class) && !class->is_const;
}

static bool may_change_child(const IrNode *node, uint32_t index, const IrVar *var)
{
    const IrType *type = node->children[index]->type;
    if (node->kind == IR_UNKNOWN)
        return !only_prints(node);
    if ((is_update(node) && index == 0) || (index == 1 && changes_string(node)))
        return true;
    bool selects_part = (node->kind == IR_MEMBER || node->kind == IR_INDEX) && index == 0;
    bool gives_address =
        node->kind == IR_ADDRESS || takes_reference(node, index) ||
        (!selects_part && node->kind != IR_SIZEOF && (type->kind == TYPE_ARRAY || type->kind == TYPE_RECORD));
    // Strings and their tables are often declared writable, and passed around, though nobody writes them.
    return gives_address && !(var->initializer && holds_text(var->type));
}

static bool note_uses(const IrNode *node, void *data)
{
    EffectTable *effect_table = data;
    const IrFunction *callee = ir_invoked(node);
    if (callee && !callee->is_library)
        g_hash_table_add(effect_table->called, (void *)function_key(callee));
    for (uint32_t i = 0; i < node->count; i++) {
        const IrVar *var = node->children[i] ? global_within(node->children[i]) : NULL;
        if (!var || !may_change_child(node, i, var))
            continue;
        g_hash_table_add(effect_table->changed, (void *)variable_key(var));
        if (!effect_table->in_opencl || !is_update(node))
            g_hash_table_add(effect_table->changed_freely, (void *)variable_key(var));
    }
    return true;
}

EffectTable *effect_table_new(const Project *project, const Linker *linker)
{
    EffectTable *effect_table = g_new(EffectTable, 1);
    *effect_table = (EffectTable){linker,
                                  .known = g_hash_table_new(NULL, NULL),
                                  .novel = novel_functions(project),
                                  .called = g_hash_table_new(NULL, NULL),
                                  .changed = g_hash_table_new(NULL, NULL),
                                  .changed_freely = g_hash_table_new(NULL, NULL)};
    for (uint32_t u = 0; u < project->units.count; u++) {
        const IrUnit *unit = project->units.items[u];
        for (uint32_t i = 0; i < unit->functions.count; i++) {
            effect_table->in_opencl =
                function_effects(effect_table, unit->functions.items[i]).flags & EFFECT_OPENCL;
            ir_walk(unit->functions.items[i]->body, note_uses, effect_table);
        }
        for (uint32_t i = 0; i < unit->globals.count; i++)
            ir_walk(unit->globals.items[i]->initializer, note_uses, effect_table);
    }
    return effect_table;
}

void effect_table_free(EffectTable *effect_table)
{
    g_hash_table_unref(effect_table->known);
    g_clear_pointer(&effect_table->novel, g_hash_table_unref);
    g_hash_table_unref(effect_table->called);
    g_hash_table_unref(effect_table->changed);
    g_hash_table_unref(effect_table->changed_freely);
    arena_clear(&effect_table->arena);
    g_free(effect_table);
}

bool is_called(const EffectTable *effect_table, const IrFunction *function)
{
    return g_hash_table_contains(effect_table->called, function_key(function));
}

bool may_change(const EffectTable *effect_table, const IrVar *var)
{
    const IrType *type = var->type;
    while (type->kind == TYPE_ARRAY && !type->is_const)
        type = type->target;
    if (type->is_const)
        return false;
    // A file that we did not read may set a shared variable. One that is given a value is a setting with a
    // default.
    const IrNode *value = ir_without_casts(var->initializer);
    bool has_default = value && type->kind != TYPE_RECORD &&
                       !(value->kind == IR_INT && value->integer == 0) && value->kind != IR_UNARY;
    return g_hash_table_contains(effect_table->changed, variable_key(var)) ||
           (var->storage == STORAGE_EXTERN && !has_default && !(value && is_string_class(type)));
}

bool is_opencl_state(const EffectTable *effect_table, const IrVar *var)
{
    return (var->type->kind == TYPE_INT || var->type->kind == TYPE_BOOL) &&
           !g_hash_table_contains(effect_table->changed_freely, variable_key(var));
}

static void include(Effects *effects, Effects part, uint32_t mask)
{
    effects->flags |= part.flags & mask;
    effects->size = MIN(effects->size + part.size, LARGEST_SIZE);
}

static bool is_literal_text(const IrNode *node)
{
    node = ir_without_casts(node);
    bool passes_on = node && (node->kind == IR_CONSTRUCT || node->kind == IR_CONDITIONAL ||
                              (node->kind == IR_CALL && is_string_class(node->type)));
    for (uint32_t i = 0; passes_on && i < node->count; i++)
        if (is_literal_text(node->children[i]))
            return true;
    return node && node->kind == IR_STRING;
}

static bool builds_text(const IrNode *call)
{
    static const char *const builders[] = {"strcpy", "strncpy", "strcat", "strncat", "sprintf", "snprintf"};
    const IrFunction *callee = ir_callee(call);
    if (!callee || call->count < 3)
        return false;
    const IrNode *target = call->children[1];
    while (target->kind == IR_CALL && target->count > 1)
        target = target->children[1];
    if (callee->is_library && target->kind != IR_CONSTRUCT && is_string_class(ir_without_casts(target)->type))
        return call->type->kind == TYPE_RECORD;
    for (size_t i = 0; i < G_N_ELEMENTS(builders); i++)
        if (g_str_has_suffix(callee->name, builders[i]))
            return true;
    return false;
}

static bool is_error_value(const IrNode *node, const IrType *type)
{
    node = ir_without_casts(node);
    if (node->kind == IR_UNARY)
        return node->op == OP_NEGATE;
    return node->kind == IR_INT && (node->integer < 0 || (node->integer == 0 && type->kind == TYPE_POINTER));
}

static bool carries_pointer(const IrNode *value)
{
    return value->type->kind == TYPE_POINTER || value->type->kind == TYPE_ARRAY || value->type->is_library;
}

static uint32_t flags_of_call(EffectTable *effect_table, const IrNode *call)
{
    const IrFunction *callee = ir_callee(call);
    if (call->api) {
        HandleKind made = api_result_handle(call->api);
        bool makes_kernels =
            made == HANDLE_KERNEL || made == HANDLE_PROGRAM || call->api->id == API_clCreateKernelsInProgram;
        return EFFECT_OPENCL | (makes_kernels ? EFFECT_MAKES_KERNELS : 0);
    }
    if (builds_text(call))
        return EFFECT_BUILDS_TEXT | EFFECT_HAS_POINTERS;
    return callee ? function_effects(effect_table, callee).flags & EFFECT_ENDS_PROGRAM : 0;
}

static uint32_t flags_of_store(const IrNode *value)
{
    return (is_literal_text(value) ? EFFECT_BUILDS_TEXT : 0) |
           (carries_pointer(value) ? EFFECT_HAS_POINTERS : 0);
}

static uint32_t own_flags(EffectTable *effect_table, const IrNode *node)
{
    uint32_t flags = node->type->handle ? EFFECT_OPENCL : 0;
    if (is_update(node) && global_within(node->children[0]))
        flags |= EFFECT_SETS_GLOBALS;
    const IrNode *first = ir_child(node, 0);
    switch (node->kind) {
    case IR_CALL:
        return flags | flags_of_call(effect_table, node);
    case IR_CONSTRUCT:
        return flags | (node->type->handle == HANDLE_KERNEL || node->type->handle == HANDLE_PROGRAM
                            ? EFFECT_MAKES_KERNELS
                            : 0);
    case IR_ASSIGN:
        return flags | flags_of_store(node->children[1]);
    case IR_RETURN:
        flags |= EFFECT_RETURNS | EFFECT_ENDS_IN_JUMP;
        if (first)
            flags |= flags_of_store(first) | (is_error_value(first, first->type) ? EFFECT_ENDS_IN_ERROR : 0);
        return flags;
    case IR_GOTO:
        return EFFECT_RETURNS | EFFECT_GOES_TO | EFFECT_ENDS_IN_JUMP;
    case IR_BREAK:
    case IR_CONTINUE:
        return EFFECT_BREAKS | EFFECT_ENDS_IN_JUMP;
    case IR_THROW:
        return EFFECT_ENDS_PROGRAM;
    case IR_LABEL:
    case IR_CASE:
        return EFFECT_HAS_LABEL;
    default:
        return flags;
    }
}

static const IrFunction *function_within(const IrNode *node)
{
    if (node->kind == IR_FUNCTION || node->kind == IR_CONSTRUCT)
        return node->function;
    if (node->kind == IR_DELETE && node->children[0]->type->target)
        return node->children[0]->type->target->destructor;
    return NULL;
}

// The flags of a child that hold for its parent too.
static uint32_t inherited(const IrNode *node)
{
    switch (node->kind) {
    case IR_BLOCK:
    case IR_LABEL:
    case IR_CASE:
    case IR_CAST:
        return ~0U;
    case IR_DO: // as in a macro's do { ... } while (0)
        return ~(uint32_t)EFFECT_BREAKS;
    case IR_LOOP:
    case IR_FOR_EACH:
    case IR_SWITCH:
        return ~(uint32_t)(EFFECT_BREAKS | ENDINGS);
    case IR_SIZEOF:
        return 0;
    default:
        return ~(uint32_t)ENDINGS;
    }
}

Effects node_effects(EffectTable *effect_table, const IrNode *node)
{
    if (!node)
        return (Effects){0};
    bool is_kept = node->kind >= IR_BLOCK && node->kind != IR_DECLARE;
    const Effects *known = is_kept ? g_hash_table_lookup(effect_table->known, node) : NULL;
    if (known)
        return *known;

    Effects effects = {own_flags(effect_table, node), 1};
    if (function_within(node))
        include(&effects, function_effects(effect_table, function_within(node)), EFFECTS_OF_CALLERS);
    for (uint32_t i = 0; i < node->count; i++) {
        if (node->kind == IR_BLOCK &&
            !(effects.flags & EFFECT_ENDS_PROGRAM && !(effects.flags & EFFECT_HAS_LABEL)))
            effects.flags &= ~(uint32_t)ENDINGS;
        include(&effects, node_effects(effect_table, node->children[i]), inherited(node));
    }
    if (is_kept)
        g_hash_table_insert(effect_table->known, (void *)node,
                            arena_copy(&effect_table->arena, &effects, sizeof effects));
    return effects;
}

Effects function_effects(EffectTable *effect_table, const IrFunction *function)
{
    if (function->is_library || function->is_noreturn)
        return (Effects){(is_bindings(function) ? EFFECT_OPENCL : 0) |
                         (function->is_noreturn ? EFFECT_ENDS_PROGRAM : 0)};
    Effects *effects = g_hash_table_lookup(effect_table->known, function);
    if (effects)
        return *effects;
    if (effect_table->depth == DEEPEST_CALLS)
        return (Effects){EFFECT_OPENCL | EFFECT_IS_NOVEL, LARGEST_SIZE};

    // Entered first, so that recursion finds it and ends.
    effects = ARENA_NEW(&effect_table->arena, Effects);
    g_hash_table_insert(effect_table->known, (void *)function, effects);
    g_autoptr(GPtrArray) definitions = linker_candidates(effect_table->linker, function);
    bool never_returns = definitions->len > 0;
    effect_table->depth++;
    for (guint i = 0; i < definitions->len; i++) {
        Effects body = node_effects(effect_table, ((const IrFunction *)definitions->pdata[i])->body);
        effects->flags |= body.flags & EFFECTS_OF_CALLERS;
        if (!effect_table->novel ||
            (body.flags & EFFECT_OPENCL && g_hash_table_contains(effect_table->novel, definitions->pdata[i])))
            effects->flags |= EFFECT_IS_NOVEL;
        effects->size = MAX(effects->size, body.size);
        never_returns &= (body.flags & (EFFECT_ENDS_PROGRAM | EFFECT_RETURNS)) == EFFECT_ENDS_PROGRAM;
    }
    effect_table->depth--;
    effects->flags |= never_returns ? EFFECT_ENDS_PROGRAM : 0;
    return *effects;
}
