// Walks each expression from the outside in, and tells each operand what is done with it.
#include "link/mentions.h"

#include "base/hash.h"
#include "query/syntax.h"
#include "query/types.h"
#include "query/words.h"

#include <string.h>

struct MentionTable {
    const Linker *linker;
    EffectTable *effect_table;
    Arena arena;
    GHashTable *vars, *routines; // sets
    GQueue unread;               // of Routine
};

typedef struct {
    MentionTable *table;
    Routine *routine;
} Reader;

static void free_routine(void *data)
{
    Routine *routine = data;
    g_clear_pointer(&routine->reached, g_hash_table_unref);
    g_clear_pointer(&routine->all_kinds, g_hash_table_unref);
}

MentionTable *mention_table_new(const Linker *linker, EffectTable *effect_table)
{
    MentionTable *table = g_new(MentionTable, 1);
    *table =
        (MentionTable){linker, effect_table, .vars = g_hash_table_new(g_int64_hash, g_int64_equal),
                       .routines = g_hash_table_new_full(g_int64_hash, g_int64_equal, free_routine, NULL)};
    return table;
}

void mention_table_free(MentionTable *table)
{
    g_hash_table_unref(table->vars);
    g_hash_table_unref(table->routines);
    arena_clear(&table->arena);
    g_free(table);
}

// The name tells apart the declarations that one macro makes.
static uint64_t declaration_key(Span span, const char *name)
{
    return hash_mix(hash_mix((uintptr_t)name, (uintptr_t)span.file), span.begin);
}

// The instances of a template share their declarations.
static uint64_t field_key(const IrField *field)
{
    return hash_mix(declaration_key(field->span, field->name), held_handle(field->type));
}

static Span declaration_of(const IrVar *var)
{
    return var->storage == STORAGE_EXTERN ? (Span){0} : var->span;
}

static uint64_t variable_key(const IrVar *var)
{
    return declaration_key(declaration_of(var), var->link);
}

const StateVar *state_of_field(const MentionTable *table, const IrField *field)
{
    return g_hash_table_lookup(table->vars, &(uint64_t){field_key(field)});
}

const StateVar *state_of_variable(const MentionTable *table, const IrVar *var)
{
    return g_hash_table_lookup(table->vars, &(uint64_t){variable_key(var)});
}

static Routine *find_routine(MentionTable *table, const IrFunction *function)
{
    Routine key = {declaration_key(function->span, function->link), function};
    Routine *routine = g_hash_table_lookup(table->routines, &key);
    if (!routine) {
        routine = arena_copy(&table->arena, &key, sizeof key);
        g_hash_table_add(table->routines, routine);
        g_queue_push_tail(&table->unread, routine);
    }
    return routine;
}

static void add_callee(const Reader *reader, const IrFunction *function)
{
    MentionTable *table = reader->table;
    const IrUnit *unit = reader->routine->function->unit;
    const IrFunction *definition =
        function && !function->is_library ? linker_function(table->linker, function, unit, unit) : NULL;
    Routine *callee = definition ? find_routine(table, definition) : NULL;
    if (!callee ||
        (callee->callers.count && callee->callers.items[callee->callers.count - 1] == reader->routine))
        return;
    LIST_PUSH(&table->arena, &reader->routine->callees, callee);
    LIST_PUSH(&table->arena, &callee->callers, reader->routine);
}

static void add_destructors(const Reader *reader, const IrType *type, bool with_own)
{
    if (with_own)
        add_callee(reader, type->destructor);
    for (uint32_t i = 0; i < type->field_count; i++)
        add_destructors(reader, ir_element(type->fields[i].type), true);
}

static void add_mention(const Reader *reader, StateVar key, uint32_t kinds)
{
    MentionTable *table = reader->table;
    StateVar *var = g_hash_table_lookup(table->vars, &key);
    if (!var) {
        key.handle = held_handle(key.type);
        var = arena_copy(&table->arena, &key, sizeof key);
        g_hash_table_add(table->vars, var);
    }
    if (var->mentions.count && var->mentions.items[var->mentions.count - 1].routine == reader->routine) {
        var->mentions.items[var->mentions.count - 1].kinds |= kinds;
        return;
    }
    LIST_PUSH(&table->arena, &var->mentions, (Mention){reader->routine, var, kinds});
    LIST_PUSH(&table->arena, &reader->routine->mentions, (Mention){reader->routine, var});
}

static void read_node(const Reader *reader, const IrNode *node, uint32_t kinds);

static uint32_t kinds_in_api_call(const ApiFunction *api, uint32_t index, const IrNode *argument)
{
    ApiRole role = api->roles[index];
    if (api->action == ACTION_RELEASE || api->action == ACTION_RETAIN)
        return api->action == ACTION_RELEASE ? MENTION_RELEASE : MENTION_RETAIN;
    if (api_roles[role].shape >= SHAPE_HANDLES_OUT && addressed(argument))
        return MENTION_SET;
    return api->action == ACTION_LAUNCH && role == ROLE_KERNEL ? MENTION_LAUNCH : MENTION_READ;
}

static bool is_one_of(const IrFunction *method, const char *names)
{
    const char *name = short_name(method), *found = strstr(names, name);
    return found && found[-1] == ' ' && found[strlen(name)] == ' ';
}

// What a method does with its object. `outer` is what is done with its result.
static uint32_t kinds_of_object(const IrFunction *method, uint32_t outer)
{
    if (is_one_of(method, " operator= push_back emplace emplace_back insert reset resize assign swap "))
        return MENTION_SET;
    if (is_one_of(method, " clear erase pop_back "))
        return MENTION_CLEAR;
    bool gives_part = method->result->kind == TYPE_REFERENCE || (method->is_library && outer == MENTION_TEST);
    return gives_part || is_one_of(method, " get data ") ? outer : MENTION_READ;
}

static uint32_t kinds_in_call(const IrFunction *callee, uint32_t index, const IrNode *argument,
                              uint32_t outer)
{
    if (!callee)
        return MENTION_READ;
    if (index == 0 && callee->kind != FUNCTION_PLAIN)
        return kinds_of_object(callee, outer);
    if (is_bindings(callee) && g_str_has_prefix(short_name(callee), "enqueue") &&
        argument->type->handle == HANDLE_KERNEL)
        return MENTION_LAUNCH;
    const IrType *type = index < callee->param_count ? callee->vars[index]->type : NULL;
    bool is_lent =
        type && (type->kind == TYPE_REFERENCE || (type->kind == TYPE_POINTER && addressed(argument)));
    return is_lent && !type->target->is_const ? MENTION_SET | MENTION_READ : MENTION_READ;
}

static ApiAction action_of(const IrNode *call)
{
    const IrFunction *callee = ir_callee(call);
    if (call->api || !is_bindings(callee))
        return call->api ? call->api->action : ACTION_OTHER;
    if (is_one_of(callee, " enqueueNDRangeKernel enqueueTask "))
        return ACTION_LAUNCH;
    if (is_one_of(callee, " setArg "))
        return ACTION_SET_ARG;
    return g_str_has_prefix(short_name(callee), "enqueue") ? ACTION_COMMAND : ACTION_OTHER;
}

static const IrNode *past_bases(const IrNode *object)
{
    while (object->is_implicit && object->count == 1)
        object = object->children[0];
    return object;
}

static void read_call(const Reader *reader, const IrNode *call, uint32_t kinds)
{
    const IrFunction *callee = ir_invoked(call);
    bool constructs = call->kind == IR_CONSTRUCT;
    add_callee(reader, callee);
    const IrNode *object = callee && callee->is_virtual && !call->is_qualified ? ir_child(call, 1) : NULL;
    if (object && reader->routine->function->kind != FUNCTION_PLAIN &&
        is_var_casts_aside(past_bases(object), reader->routine->function->vars[0]))
        LIST_PUSH(&reader->table->arena, &reader->routine->own_virtuals, topmost_link(callee));
    if (!constructs) {
        reader->routine->actions |= 1U << action_of(call);
        read_node(reader, call->children[0], MENTION_READ);
    }
    const ApiFunction *api = constructs ? NULL : call->api;
    bool cleans_up = !api && callee && mentions_word(short_name(callee), WORDS_CLEAN_UP);
    for (uint32_t i = !constructs; i < call->count; i++) {
        const IrNode *argument = call->children[i];
        read_node(reader, argument,
                  api         ? kinds_in_api_call(api, i - 1, argument)
                  : cleans_up ? MENTION_RELEASE
                              : kinds_in_call(callee, constructs ? i + 1 : i - 1, argument, kinds));
    }
}

static bool is_empty(const IrNode *value)
{
    value = ir_without_casts(value);
    return is_zero(value) ||
           ((value->kind == IR_CONSTRUCT || value->kind == IR_INIT) &&
            (value->count == 0 || (value->count == 1 && value->children[0] && is_zero(value->children[0]))));
}

// `outer` is what is done with the node itself.
static uint32_t kinds_of_child(const IrNode *node, uint32_t index, uint32_t outer)
{
    if (is_update(node) && index == 0)
        return node->op == OP_NONE && is_empty(node->children[1]) ? MENTION_CLEAR : MENTION_SET;
    if (is_comparison(node) || node->op == OP_NOT || node->op == OP_AND || node->op == OP_OR)
        return MENTION_TEST;
    switch (node->kind) {
    case IR_ASSIGN:
    case IR_RETURN:
        return MENTION_HAND_OUT;
    case IR_MEMBER:
        return node->field->span.file && !node->field->is_base ? MENTION_READ : outer;
    case IR_INDEX:
    case IR_DEREF:
    case IR_ADDRESS:
    case IR_CAST:
        return index == 0 ? outer : MENTION_READ;
    case IR_IF:
    case IR_CONDITIONAL:
        return index == 0 ? MENTION_TEST : MENTION_READ;
    case IR_DELETE:
        return MENTION_RELEASE;
    case IR_UNKNOWN:
        return MENTION_READ | MENTION_CLEAR | MENTION_HAND_OUT;
    default:
        return MENTION_READ;
    }
}

static void read_node(const Reader *reader, const IrNode *node, uint32_t kinds)
{
    if (!node || node->kind == IR_SIZEOF)
        return;
    if (node->kind == IR_CALL || node->kind == IR_CONSTRUCT) {
        read_call(reader, node, kinds);
        return;
    }
    if (node->kind == IR_VAR && node->var->storage >= STORAGE_STATIC)
        add_mention(
            reader,
            (StateVar){variable_key(node->var), NULL, node->var->type, declaration_of(node->var).file},
            kinds);
    else if (node->kind == IR_MEMBER && node->field->span.file && !node->field->is_base)
        add_mention(reader,
                    (StateVar){field_key(node->field), past_pointer(node->children[0]->type),
                               node->field->type, node->field->span.file},
                    kinds);
    else if (node->kind == IR_FUNCTION && node->function->is_lambda)
        add_callee(reader, node->function);
    else if (node->kind == IR_DELETE)
        add_destructors(reader, past_pointer(node->children[0]->type), true);
    for (uint32_t i = 0; i < node->count; i++)
        read_node(reader, node->children[i], kinds_of_child(node, i, kinds));
}

static void read_routine(MentionTable *table, Routine *routine)
{
    routine->is_named_clean_up = mentions_word(short_name(routine->function), WORDS_CLEAN_UP);
    const IrFunction *function = routine->function;
    Reader reader = {table, routine};
    read_node(&reader, function->body, MENTION_READ);
    if (function->kind == FUNCTION_DESTRUCTOR && ir_class_of(function))
        add_destructors(&reader, ir_class_of(function), false);
    for (uint32_t i = 0; i < routine->mentions.count; i++) {
        const Mentions *all = &routine->mentions.items[i].var->mentions;
        routine->mentions.items[i] = all->items[all->count - 1];
    }
}

Routine *routine_of(MentionTable *table, const IrFunction *function)
{
    Routine *routine = find_routine(table, function);
    for (Routine *unread; (unread = g_queue_pop_head(&table->unread));)
        read_routine(table, unread);
    return routine;
}

static void include_mentions(MentionTable *table, Routine *routine, const Routine *callee)
{
    routine->all_actions |= callee->actions;
    for (uint32_t i = 0; i < callee->mentions.count; i++) {
        Mention mention = callee->mentions.items[i];
        uint32_t before = routine_mentions(routine, mention.var);
        if (!before)
            LIST_PUSH(&table->arena, &routine->all_mentions, (Mention){routine, mention.var});
        g_hash_table_insert(routine->all_kinds, mention.var, GUINT_TO_POINTER(before | mention.kinds));
    }
}

// Code that has nothing to do with OpenCL is followed one call deep, which is where setters are.
void routine_complete(MentionTable *table, Routine *routine)
{
    if (routine->reached)
        return;
    routine->reached = g_hash_table_new(NULL, NULL);
    routine->all_kinds = g_hash_table_new(NULL, NULL);
    g_hash_table_add(routine->reached, routine);
    GQueue waiting = G_QUEUE_INIT;
    for (const Routine *next = routine; next; next = g_queue_pop_head(&waiting)) {
        include_mentions(table, routine, next);
        bool goes_on =
            next == routine || function_effects(table->effect_table, next->function).flags & EFFECT_OPENCL;
        for (uint32_t i = 0; goes_on && i < next->callees.count; i++)
            if (g_hash_table_add(routine->reached, next->callees.items[i]))
                g_queue_push_tail(&waiting, next->callees.items[i]);
    }
    for (uint32_t i = 0; i < routine->all_mentions.count; i++)
        routine->all_mentions.items[i].kinds = routine_mentions(routine, routine->all_mentions.items[i].var);
}

uint32_t routine_mentions(const Routine *routine, const StateVar *var)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(routine->all_kinds, var));
}

bool routine_reaches(const Routine *routine, const Routine *other)
{
    return g_hash_table_contains(routine->reached, other);
}
