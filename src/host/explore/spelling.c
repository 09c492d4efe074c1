// A function is a helper where it sets whichever argument it is told to, a list of them, or values of any
// type; or where it launches whichever kernel it is given.
#include "host/explore/spelling.h"

#include "host/library/bindings.h"
#include "query/syntax.h"
#include "query/types.h"

enum { NO_PARAMETER = -1, MOST_PARAMETERS = 64, MOST_COPIES = 4 };

// What a function passes on. Parameters are given by their position, and `this` is the first.
typedef struct {
    uint64_t values, lists; // a bit for each parameter
    bool takes_variadic;
    int index;             // the parameter that says which argument to set, or holds a counter
    bool has_shared_index; // a global or a capture does that
    int kernel;
    bool sets_arguments, launches;
    LIST(Spelling *) passed_on;
} Helper;

struct Spellings {
    Arena arena;
    const Linker *linker;
    EffectTable *effect_table;
    GHashTable *helpers;                 // IrFunction to Helper
    GHashTable *by_call[SPELLING_KINDS]; // IrNode to Spelling
    LIST(Spelling *) all;
};

typedef struct {
    Spelling *spelling;
    const IrNode *index, *kernel; // either may be NULL
    uint32_t list_count;          // the first of the values are whole lists
    const IrNode *loop;           // the innermost around the call; may be NULL
    bool has_shared_index;
} Found;

typedef struct {
    Spellings *spellings;
    const IrFunction *function;
    Arena arena;
    LIST(Found) found;
    const IrNode *loop;
} Reader;

static Helper *helper_of(Spellings *spellings, const IrFunction *function);

static const IrNode *assigned_value(const IrVar *var)
{
    const IrNode *assignment = find_node(var->owner->body, assigns_to, &(IrNode){IR_VAR, .var = var});
    return assignment ? assignment->children[1] : initializer_of(var);
}

static bool iterates_with(const IrNode *node, const void *var)
{
    return node->kind == IR_FOR_EACH && node->var == var;
}

// Where an expression's value comes from, past casts, members, accessors and local copies.
typedef struct {
    const IrNode *root;
    unsigned members;
    bool is_element; // of a list
} Provenance;

static Provenance provenance_of(const IrFunction *function, const IrNode *node)
{
    Provenance from = {0};
    for (unsigned copies = 0; node;) {
        from.root = node;
        if (node->kind == IR_VAR && node->var->owner == function && node->var->storage == STORAGE_AUTOMATIC &&
            copies++ < MOST_COPIES) {
            const IrNode *loop = find_node(function->body, iterates_with, node->var);
            from.is_element |= loop != NULL;
            node = loop ? loop->children[0] : assigned_value(node->var);
        } else if (node->kind == IR_CALL) {
            const IrFunction *callee = ir_callee(node);
            bool subscripts =
                callee && node->count == 3 && callee->is_library && callee->kind == FUNCTION_METHOD;
            from.is_element |= subscripts && !is_constant(node->children[2]);
            bool is_accessor =
                callee && node->count == 2 && (callee->is_library || callee->kind == FUNCTION_METHOD);
            node = subscripts || is_accessor ? node->children[1] : NULL;
        } else {
            from.members += node->kind == IR_MEMBER && !node->field->is_base;
            from.is_element |= node->kind == IR_INDEX && !is_constant(node->children[1]);
            bool has_operand = (node->kind >= IR_MEMBER && node->kind <= IR_BINARY) ||
                               node->kind == IR_CAST || (node->kind == IR_CONSTRUCT && node->count == 1);
            node = has_operand ? ir_child(node, 0) : NULL;
        }
    }
    return from;
}

static int parameter_behind(const IrFunction *function, Provenance from)
{
    const IrVar *var = from.root && from.root->kind == IR_VAR ? from.root->var : NULL;
    return var && var->owner == function && var->storage == STORAGE_PARAMETER && var->slot < MOST_PARAMETERS
               ? (int)var->slot
               : NO_PARAMETER;
}

static bool is_variadic_value(Provenance from)
{
    return from.root && from.root->kind == IR_VA_ARG;
}

static bool is_this(const IrFunction *function, int parameter)
{
    return parameter == 0 && function->kind != FUNCTION_PLAIN && !function->is_lambda;
}

static Found *add_found(Reader *r, const IrNode *call, SpellingKind kind)
{
    Spellings *all = r->spellings;
    Spelling *spelling =
        arena_copy(&all->arena, &(Spelling){call->span, kind, r->function}, sizeof *spelling);
    g_hash_table_insert(all->by_call[kind], (void *)call, spelling);
    LIST_PUSH(&all->arena, &all->all, spelling);
    LIST_PUSH(&r->arena, &r->found, (Found){spelling, .loop = r->loop});
    return &r->found.items[r->found.count - 1];
}

static void add_value(Reader *r, Found *found, const IrNode *value)
{
    if (value && !value->is_default)
        LIST_PUSH(&r->spellings->arena, &found->spelling->values, value);
}

static void add_launch(Reader *r, const IrNode *call, const IrNode *kernel)
{
    Found *found = add_found(r, call, SPELLS_LAUNCH);
    found->kernel = kernel;
    add_value(r, found, call);
}

static void read_api_call(Reader *r, const IrNode *call)
{
    if (call->api->action == ACTION_LAUNCH)
        add_launch(r, call, api_argument(call, ROLE_KERNEL));
    if (call->api->action != ACTION_SET_ARG)
        return;
    Found *found = add_found(r, call, SPELLS_ARGUMENTS);
    found->index = api_argument(call, ROLE_ARG_INDEX);
    const IrNode *value = call->children[call->count - 1];
    // Local memory has a size, and no value.
    add_value(r, found, is_zero(value) && call->count > 2 ? call->children[call->count - 2] : value);
}

static void read_binding_call(Reader *r, const IrNode *call, const IrFunction *callee)
{
    const char *name = short_name(callee);
    if (g_str_equal(name, "enqueueNDRangeKernel") || g_str_equal(name, "enqueueTask"))
        add_launch(r, call, ir_child(call, 2));
    if (!binding_sets_arguments(callee))
        return;
    Found *found = add_found(r, call, SPELLS_ARGUMENTS);
    if (g_str_equal(name, "setArg")) {
        found->index = ir_child(call, 2);
        add_value(r, found, call->children[call->count - 1]);
        return;
    }
    for (uint32_t i = 3; i < call->count; i++)
        if (i > callee->param_count || g_strcmp0(callee->vars[i - 1]->name, "result") != 0)
            add_value(r, found, call->children[i]);
    add_launch(r, call, ir_child(call, 1));
}

// The braces that give a list its items, or NULL.
static const IrNode *items_of(const IrNode *list)
{
    list = ir_without_casts(list);
    if (list && list->kind == IR_VAR && list->var->storage != STORAGE_PARAMETER)
        list = initializer_of(list->var);
    while (list && list->count && (list->kind == IR_CONSTRUCT || list->kind == IR_CAST))
        list = list->children[0];
    return list && list->kind == IR_INIT && list->count ? list : NULL;
}

static void add_lists(Reader *r, Found *found, const IrNode *call, uint64_t lists)
{
    for (uint32_t i = 1; i < call->count && i <= MOST_PARAMETERS; i++) {
        const IrNode *items = lists >> (i - 1) & 1 ? items_of(call->children[i]) : NULL;
        for (uint32_t item = 0; items && item < items->count; item++)
            add_value(r, found, items->children[item]);
        if (lists >> (i - 1) & 1 && !items) {
            found->list_count += found->list_count == found->spelling->values.count;
            add_value(r, found, call->children[i]);
        }
    }
}

// And not a size, or the null that ends the list.
static bool is_variadic_argument(const IrNode *call, uint32_t index)
{
    const IrNode *node = ir_without_casts(call->children[index]);
    bool is_size = node->kind == IR_SIZEOF || (node->type->kind == TYPE_INT && find_kind(node, IR_SIZEOF));
    return !is_size && !(index + 1 == call->count && is_zero(node));
}

static void read_helper_call(Reader *r, const IrNode *call, const IrFunction *callee, Helper *helper)
{
    for (uint32_t i = 0; i < helper->passed_on.count; i++)
        helper->passed_on.items[i]->is_left_to_callers = true;
    if (helper->sets_arguments) {
        Found *found = add_found(r, call, SPELLS_ARGUMENTS);
        found->index = helper->index == NO_PARAMETER ? NULL : ir_child(call, helper->index + 1);
        found->has_shared_index = helper->has_shared_index;
        found->spelling->is_open = helper->lists || helper->takes_variadic;
        add_lists(r, found, call, helper->lists);
        for (uint32_t i = 1; i < call->count && i <= MOST_PARAMETERS; i++)
            if (i > callee->param_count ? helper->takes_variadic && is_variadic_argument(call, i)
                                        : helper->values >> (i - 1) & 1)
                add_value(r, found, call->children[i]);
    }
    if (helper->launches)
        add_launch(r, call, helper->kernel == NO_PARAMETER ? NULL : ir_child(call, helper->kernel + 1));
}

static void read_call(Reader *r, const IrNode *call)
{
    const IrFunction *callee = ir_callee(call);
    if (call->api) {
        read_api_call(r, call);
    } else if (is_bindings(callee)) {
        read_binding_call(r, call, callee);
    } else if (callee && !callee->is_library) {
        const IrUnit *unit = r->function->unit;
        const IrFunction *definition = linker_function(r->spellings->linker, callee, unit, unit);
        if (definition && function_effects(r->spellings->effect_table, definition).flags & EFFECT_OPENCL)
            read_helper_call(r, call, definition, helper_of(r->spellings, definition));
    }
}

static bool read_node(const IrNode *node, void *data)
{
    Reader *r = data;
    if (node->kind == IR_CALL)
        read_call(r, node);
    // `do { ... } while (0)` is a macro's, and no loop.
    if (node == r->loop || !is_loop(node) || (node->kind == IR_DO && is_zero(node->children[0])))
        return node->kind != IR_SIZEOF;
    const IrNode *outer = r->loop;
    r->loop = node;
    ir_walk(node, read_node, r);
    r->loop = outer;
    return false;
}

// As a parameter, a member, a global or a lambda's capture is.
static bool is_index_given(const IrFunction *function, const IrNode *index)
{
    const IrNode *root = provenance_of(function, index).root;
    return root && root->kind == IR_VAR &&
           (root->var->owner != function || root->var->storage == STORAGE_PARAMETER) &&
           !(root->var->storage >= STORAGE_STATIC && root->var->type->is_const);
}

static bool takes_any_type(const Reader *r)
{
    for (uint32_t i = 0; i < r->found.count; i++) {
        const Spelling *spelling = r->found.items[i].spelling;
        for (uint32_t v = 0; spelling->kind == SPELLS_ARGUMENTS && v < spelling->values.count; v++) {
            int parameter =
                parameter_behind(r->function, provenance_of(r->function, spelling->values.items[v]));
            if (parameter == NO_PARAMETER || !r->function->vars[parameter]->is_generic)
                return false;
        }
    }
    return true;
}

// Whether each pass of a loop around the call sets another argument, and not the same one anew.
static bool counts_through_arguments(const Found *found)
{
    const IrNode *counter = found->loop ? find_kind(found->index, IR_VAR) : NULL;
    if (!counter || find_kind(found->index, IR_CONDITIONAL) ||
        (counter->var->type->is_const && is_constant(initializer_of(counter->var))))
        return false;
    const IrNode *declaration = find_node(found->loop, declares, counter->var);
    const IrNode *assignment = find_node(found->loop, assigns_to, counter);
    return !(declaration && is_constant(ir_child(declaration, 0))) &&
           !(assignment && !assignment->op && is_constant(assignment->children[1]));
}

// It then knows its kernel, whatever else it sets in a loop.
static bool has_literal_index(const Reader *r)
{
    for (uint32_t i = 0; i < r->found.count; i++)
        if (r->found.items[i].index && is_constant(r->found.items[i].index))
            return true;
    return false;
}

static bool pass_on_list(const IrFunction *function, Provenance from, Helper *helper)
{
    int parameter = parameter_behind(function, from);
    if (parameter == NO_PARAMETER && function->is_variadic)
        return helper->takes_variadic = true;
    if (is_variadic_value(from))
        parameter = parameter_behind(function, provenance_of(function, ir_child(from.root, 0)));
    if (parameter != NO_PARAMETER)
        helper->lists |= UINT64_C(1) << parameter;
    return parameter != NO_PARAMETER;
}

// A helper may make its value from what it is given, as a buffer from the caller's data.
static int first_data_parameter(const IrFunction *function, int index)
{
    for (int i = 0; i < (int)MIN(function->param_count, MOST_PARAMETERS); i++)
        if (i != index && !is_this(function, i) && function->vars[i]->type->handle != HANDLE_KERNEL)
            return i;
    return NO_PARAMETER;
}

static bool pass_on_arguments(const Reader *r, const Found *found, bool is_generic, Helper *helper)
{
    const IrFunction *function = r->function;
    bool is_told_index = found->index ? is_index_given(function, found->index)
                                      : found->has_shared_index && r->found.count == 1;
    bool passes_on = false;
    bool is_repeated = counts_through_arguments(found) && (function->is_variadic || !has_literal_index(r));
    if (!is_generic && !is_told_index && !is_repeated && !found->list_count)
        return false;
    int index = parameter_behind(function, provenance_of(function, found->index));
    for (uint32_t i = 0; i < found->spelling->values.count; i++) {
        Provenance from = provenance_of(function, found->spelling->values.items[i]);
        int parameter = parameter_behind(function, from);
        if (i < found->list_count || is_variadic_value(from) || (from.is_element && is_repeated)) {
            passes_on |= pass_on_list(function, from, helper);
            continue;
        }
        if (parameter == NO_PARAMETER || is_this(function, parameter))
            parameter = r->found.count == 1 ? first_data_parameter(function, index) : NO_PARAMETER;
        if (parameter != NO_PARAMETER && (is_generic || is_told_index)) {
            helper->values |= UINT64_C(1) << parameter;
            passes_on = true;
        }
    }
    if (passes_on && is_told_index) {
        helper->index = index;
        helper->has_shared_index = index == NO_PARAMETER;
    }
    return passes_on;
}

static bool pass_on_launch(const IrFunction *function, const Found *found, bool spells_arguments,
                           Helper *helper)
{
    Provenance from = provenance_of(function, found->kernel);
    int parameter = parameter_behind(function, from);
    bool is_given =
        parameter != NO_PARAMETER && !from.is_element &&
        (from.members ? from.members == 1 && !spells_arguments && holds_one_kernel(from.root->var->type)
                      : !is_this(function, parameter) || !spells_arguments);
    if (is_given)
        helper->kernel = parameter;
    return is_given || helper->sets_arguments;
}

// One use of a macro may set several arguments, which its own arguments tell apart.
static void place_in_macro(Spelling *spelling)
{
    if (!spelling->span.in_macro || spelling->kind != SPELLS_ARGUMENTS || spelling->values.count != 1)
        return;
    const IrNode *value = spelling->values.items[0];
    while (value->span.in_macro && (value->kind == IR_CAST || value->kind == IR_ADDRESS))
        value = value->children[0];
    if (span_holds(spelling->span, value->span))
        spelling->span = value->span;
}

static void find_what_is_passed_on(const Reader *r, Helper *helper)
{
    bool is_generic = takes_any_type(r), spells_arguments = false;
    for (SpellingKind kind = 0; kind < SPELLING_KINDS; kind++)
        for (uint32_t i = 0; i < r->found.count; i++) {
            const Found *found = &r->found.items[i];
            Spelling *spelling = found->spelling;
            if (spelling->kind != kind)
                continue;
            if (kind == SPELLS_ARGUMENTS) {
                spelling->passes_on = pass_on_arguments(r, found, is_generic, helper);
                // A template that nothing instantiates has no values to count.
                spelling->is_left_to_callers = spelling->passes_on && is_generic;
                helper->sets_arguments |= spelling->passes_on;
                spells_arguments |= !spelling->passes_on;
            } else {
                spelling->passes_on = pass_on_launch(r->function, found, spells_arguments, helper);
                helper->launches |= spelling->passes_on;
            }
            if (spelling->passes_on)
                LIST_PUSH(&r->spellings->arena, &helper->passed_on, spelling);
            place_in_macro(spelling);
        }
}

// To a call of itself, a function is no helper.
static Helper *helper_of(Spellings *spellings, const IrFunction *function)
{
    Helper *helper = g_hash_table_lookup(spellings->helpers, function);
    if (helper)
        return helper;
    helper = arena_copy(&spellings->arena, &(Helper){.index = NO_PARAMETER, .kernel = NO_PARAMETER},
                        sizeof *helper);
    g_hash_table_insert(spellings->helpers, (void *)function, helper);
    Reader reader = {spellings, function};
    ir_walk(function->body, read_node, &reader);
    find_what_is_passed_on(&reader, helper);
    arena_clear(&reader.arena);
    return helper;
}

Spellings *spellings_new(const Project *project, const Linker *linker, EffectTable *effect_table)
{
    Spellings *spellings = g_new(Spellings, 1);
    *spellings = (Spellings){.linker = linker,
                             .effect_table = effect_table,
                             .helpers = g_hash_table_new(NULL, NULL),
                             .by_call = {g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)}};
    for (uint32_t u = 0; u < project->units.count; u++)
        for (uint32_t i = 0; i < project->units.items[u]->named_functions.count; i++) {
            const IrFunction *function = &project->units.items[u]->named_functions.items[i];
            if (function->body && function_effects(effect_table, function).flags & EFFECT_OPENCL)
                helper_of(spellings, function);
        }
    return spellings;
}

void spellings_free(Spellings *spellings)
{
    g_hash_table_unref(spellings->helpers);
    for (SpellingKind kind = 0; kind < SPELLING_KINDS; kind++)
        g_hash_table_unref(spellings->by_call[kind]);
    arena_clear(&spellings->arena);
    g_free(spellings);
}

const Spelling *spelling_at(const Spellings *spellings, const IrNode *call, SpellingKind kind)
{
    return g_hash_table_lookup(spellings->by_call[kind], call);
}

bool spells_any(const Spellings *spellings, const IrNode *node)
{
    return node->kind == IR_CALL &&
           (spelling_at(spellings, node, SPELLS_ARGUMENTS) || spelling_at(spellings, node, SPELLS_LAUNCH));
}

void spellings_list(const Spellings *spellings, GPtrArray *list)
{
    for (uint32_t i = 0; i < spellings->all.count; i++)
        g_ptr_array_add(list, spellings->all.items[i]);
}
