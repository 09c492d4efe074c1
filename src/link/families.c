// A function belongs to a record by its signature, or by the fields that it names.
#include "link/families.h"

#include "query/syntax.h"
#include "query/types.h"
#include "query/words.h"

// How many pointers may lie between a record and its handles.
enum { DEEPEST_HANDLE = 2 };

// The functions that belong to one record, its bases aside, or to one group of variables.
typedef struct Group {
    Span name; // first, to serve as a key
    const IrType *record;
    struct Group *leader; // the group of variables that it has joined, or NULL
    bool is_base;
    bool is_kept; // a member takes or gives the record, or changes it; else they only borrow it
    LIST(Operation) members;
} Group;

typedef struct {
    Arena *arena;
    MentionTable *table;
    GHashTable *by_record, *by_variable;
    GHashTable *has_handles; // IrType to whether it does
    LIST(Group *) groups;
} Grouping;

static bool leads_to_handle(const IrType *type, int depth)
{
    type = ir_element(type);
    if (type->handle || depth > DEEPEST_HANDLE)
        return type->handle;
    if (type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE)
        return leads_to_handle(type->target, depth + 1);
    for (uint32_t i = 0; i < type->field_count; i++)
        if (leads_to_handle(type->fields[i].type, depth))
            return true;
    return type->is_library && type->argument_count &&
           (leads_to_handle(type->arguments[0], depth + 1) ||
            (type->argument_count > 1 &&
             leads_to_handle(type->arguments[1], MAX(depth + 1, DEEPEST_HANDLE))));
}

static bool has_handles(Grouping *grouping, const IrType *type)
{
    void *known;
    if (!g_hash_table_lookup_extended(grouping->has_handles, type, NULL, &known)) {
        known = GINT_TO_POINTER(leads_to_handle(type, 0));
        g_hash_table_insert(grouping->has_handles, (void *)type, known);
    }
    return known;
}

static Group *new_group(Grouping *grouping, const IrType *record)
{
    Group *group =
        arena_copy(grouping->arena, &(Group){record ? record->span : (Span){0}, record}, sizeof *group);
    LIST_PUSH(grouping->arena, &grouping->groups, group);
    return group;
}

static void join_record(Grouping *grouping, const IrType *type, Routine *routine, bool is_callable,
                        bool keeps)
{
    const IrType *record = record_behind(type);
    if (!record || !has_handles(grouping, record))
        return;
    Group *group = g_hash_table_lookup(grouping->by_record, &record->span);
    if (!group) {
        group = new_group(grouping, record);
        g_hash_table_add(grouping->by_record, group);
    }
    group->is_kept |= keeps;
    LIST_PUSH(grouping->arena, &group->members, (Operation){routine, .is_callable = is_callable});
}

static Group *leader_of(Group *group)
{
    while (group->leader)
        group = group->leader;
    return group;
}

// Variables that one function names together are one group. Nearly all name the context and the queue.
static void join_variables(Grouping *grouping, Routine *routine)
{
    Group *joined = NULL;
    for (uint32_t i = 0; i < routine->mentions.count; i++) {
        StateVar *var = routine->mentions.items[i].var;
        bool is_everywhere = var->handle && var->handle <= HANDLE_QUEUE &&
                             !(routine->mentions.items[i].kinds & (MENTION_SET | MENTION_RELEASE));
        if (var->owner || is_everywhere || !has_handles(grouping, var->type))
            continue;
        Group *group = g_hash_table_lookup(grouping->by_variable, var);
        if (!group) {
            group = joined ? joined : new_group(grouping, NULL);
            g_hash_table_insert(grouping->by_variable, var, group);
        }
        group = leader_of(group);
        if (joined && joined != group)
            joined->leader = group;
        joined = group;
    }
    if (joined)
        LIST_PUSH(grouping->arena, &joined->members, (Operation){routine, .is_callable = true});
}

static bool copies_record(const IrFunction *function)
{
    const IrType *other = function->param_count == 2 ? record_behind(function->vars[1]->type) : NULL;
    return other && function->kind != FUNCTION_PLAIN && derives_from(other, ir_class_of(function)) &&
           (function->kind == FUNCTION_CONSTRUCTOR || g_str_has_suffix(function->name, "::operator="));
}

static bool takes_copy(const IrFunction *function, const IrType *record)
{
    for (uint32_t i = 0; i < function->param_count; i++)
        if (derives_from(function->vars[i]->type, record))
            return true;
    return false;
}

static void join_groups(Grouping *grouping, Routine *routine)
{
    const IrFunction *function = routine->function;
    if (copies_record(function) || function->is_lambda || function->is_installed)
        return;
    bool is_plain = function->kind == FUNCTION_PLAIN;
    for (uint32_t i = 0; i < function->param_count; i++)
        if (function->vars[i]->type->kind != TYPE_RECORD)
            join_record(grouping, function->vars[i]->type, routine, is_plain || i == 0, true);
    join_record(grouping, function->result, routine, is_plain, true);
    for (uint32_t i = 0; i < routine->mentions.count; i++) {
        Mention mention = routine->mentions.items[i];
        const IrType *owner = mention.var->owner;
        if (owner && (is_plain || !derives_from(ir_class_of(function), owner)))
            join_record(grouping, owner, routine, is_plain && !takes_copy(function, owner),
                        mention.kinds & (MENTION_SET | MENTION_RELEASE));
    }
    join_variables(grouping, routine);
}

static bool is_record(const IrType *type, const IrType *record)
{
    return record && derives_from(record_behind(type), record);
}

static bool frees_record(const IrNode *node, const void *record)
{
    const IrFunction *callee = node->kind == IR_CALL && node->count == 2 ? ir_callee(node) : NULL;
    if (node->kind != IR_DELETE && !(callee && g_str_has_suffix(callee->name, "free")))
        return false;
    const IrNode *pointer = ir_without_casts(node->children[node->count - 1]);
    return pointer->kind == IR_VAR && is_record(pointer->type, record);
}

static Stage stage_of(const Routine *routine, const IrType *record)
{
    const IrFunction *function = routine->function;
    if (function->kind == FUNCTION_CONSTRUCTOR || function->kind == FUNCTION_DESTRUCTOR)
        return function->kind == FUNCTION_CONSTRUCTOR ? STAGE_CONSTRUCT : STAGE_DESTROY;
    bool is_given = false, gives = is_record(function->result, record);
    for (uint32_t i = 0; i < function->param_count; i++) {
        const IrType *type = function->vars[i]->type;
        bool is_out = type->kind == TYPE_POINTER && type->target->kind == TYPE_POINTER;
        *(is_out ? &gives : &is_given) |= is_record(type, record);
    }
    if (routine->is_named_clean_up || (is_given && find_node(function->body, frees_record, record) &&
                                       !(routine->all_actions & 1U << ACTION_CREATE)))
        return find_node(function->body, frees_record, record) ? STAGE_DESTROY : STAGE_CLEAN_UP;
    if (gives && !is_given)
        return STAGE_CONSTRUCT;
    const char *name = short_name(function);
    bool sets_up = mentions_word(name, WORDS_RUNS_ONCE) ||
                   (mentions_word(name, WORDS_MAKING) && !mentions_word(name, WORDS_RUNS_AGAIN));
    return sets_up ? STAGE_SET_UP : STAGE_USE;
}

typedef struct {
    Grouping *grouping;
    Family *family;
    GHashTable *seen;       // Routine to 1 + its index among the operations; 0 for one that is passed over
    GHashTable *overridden; // the links of virtual methods
} Assembly;

// A file's own function is an operation only through those that call it.
static void add_operation(Assembly *assembly, Operation operation)
{
    Routine *routine = operation.routine;
    const IrFunction *function = routine->function;
    void *index;
    if (g_hash_table_lookup_extended(assembly->seen, routine, NULL, &index)) {
        if (index)
            assembly->family->operations.items[GPOINTER_TO_UINT(index) - 1].is_callable |=
                operation.is_callable;
        return;
    }
    g_hash_table_insert(assembly->seen, routine, NULL);
    if ((function->is_internal || function->is_lambda) && routine->callers.count) {
        for (uint32_t i = 0; i < routine->callers.count; i++) {
            Routine *caller = routine->callers.items[i];
            bool is_callable = caller->function->kind == FUNCTION_PLAIN || !assembly->family->record;
            add_operation(assembly, (Operation){caller, .is_callable = operation.is_callable && is_callable});
        }
        return;
    }
    if (function->is_virtual && function->kind == FUNCTION_METHOD && operation.is_callable &&
        assembly->family->record && !g_hash_table_add(assembly->overridden, (void *)topmost_link(function)))
        return;
    routine_complete(assembly->grouping->table, routine);
    operation.family = assembly->family;
    operation.stage = stage_of(routine, assembly->family->record);
    assembly->family->has_constructor |= operation.stage == STAGE_CONSTRUCT;
    operation.is_callable &= !is_main(function) && !is_test(function);
    LIST_PUSH(assembly->grouping->arena, &assembly->family->operations, operation);
    g_hash_table_insert(assembly->seen, routine, GUINT_TO_POINTER(assembly->family->operations.count));
}

// Of its bases a class has the methods, and none of their other users, which may be meant for its siblings.
static void add_members(Assembly *assembly, const IrType *record)
{
    Group *group = g_hash_table_lookup(assembly->grouping->by_record, &record->span);
    bool is_base = record != assembly->family->record;
    for (uint32_t i = 0; group && i < group->members.count; i++) {
        Operation member = group->members.items[i];
        group->is_base |= is_base;
        if (!is_base || (member.is_callable && member.routine->function->kind == FUNCTION_METHOD))
            add_operation(assembly, member);
    }
    for (uint32_t i = 0; i < record->field_count; i++)
        if (record->fields[i].is_base)
            add_members(assembly, record->fields[i].type);
}

// Routines, and the links of virtual methods.
static void add_callees(GHashTable *called, const Routine *caller)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, caller->reached);
    for (void *key; g_hash_table_iter_next(&each, &key, NULL);)
        if (key != caller)
            g_hash_table_add(called, key);
    for (uint32_t i = 0; i < caller->own_virtuals.count; i++)
        g_hash_table_add(called, (void *)caller->own_virtuals.items[i]);
}

// A variable is larger than the number of kinds, so each pair has an address of its own.
static void *mentioners_key(const StateVar *var, MentionKind kind)
{
    return (void *)((uintptr_t)var + g_bit_nth_lsf(kind, -1));
}

static void add_mentioner(Family *family, const StateVar *var, MentionKind kind, Operation *operation)
{
    void *key = mentioners_key(var, kind);
    if (!g_hash_table_contains(family->mentioners, key))
        g_hash_table_insert(family->mentioners, key, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(family->mentioners, key), operation);
}

static void index_operations(Family *family)
{
    g_autoptr(GHashTable) called = g_hash_table_new(NULL, NULL);
    family->mentioners = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (uint32_t i = 0; i < family->operations.count; i++) {
        Operation *operation = &family->operations.items[i];
        if (operation->is_callable)
            add_callees(called, operation->routine);
        for (uint32_t k = 0; k < operation->routine->all_mentions.count; k++) {
            Mention mention = operation->routine->all_mentions.items[k];
            add_mentioner(family, mention.var, MENTION_ANY, operation);
            for (MentionKind kind = 1; kind < MENTION_ANY; kind <<= 1)
                if (mention.kinds & kind)
                    add_mentioner(family, mention.var, kind, operation);
        }
    }
    for (uint32_t i = 0; i < family->operations.count; i++) {
        const Routine *routine = family->operations.items[i].routine;
        family->operations.items[i].is_outermost =
            !g_hash_table_contains(called, routine) &&
            !g_hash_table_contains(called, topmost_link(routine->function));
    }
}

static Family *assemble(Grouping *grouping, const Group *group)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL), overridden = g_hash_table_new(NULL, NULL);
    Family *family = arena_copy(grouping->arena, &(Family){group->record}, sizeof *family);
    Assembly assembly = {grouping, family, seen, overridden};
    if (group->record)
        add_members(&assembly, group->record);
    for (uint32_t i = 0; !group->record && i < group->members.count; i++)
        add_operation(&assembly, group->members.items[i]);
    index_operations(family);
    return family;
}

Families families_find(Arena *arena, MentionTable *table, const Part *part)
{
    g_autoptr(GHashTable) by_record = g_hash_table_new(span_hash, span_key_equal);
    g_autoptr(GHashTable) by_variable = g_hash_table_new(NULL, NULL), types = g_hash_table_new(NULL, NULL);
    Grouping grouping = {arena, table, by_record, by_variable, types};
    for (uint32_t i = 0; i < part->functions.count; i++)
        join_groups(&grouping, routine_of(table, part->functions.items[i]));
    for (uint32_t i = 0; i < grouping.groups.count; i++) {
        Group *group = grouping.groups.items[i];
        for (uint32_t k = 0; group->leader && k < group->members.count; k++)
            LIST_PUSH(arena, &leader_of(group)->members, group->members.items[k]);
    }
    Families families = {0};
    for (uint32_t i = 0; i < grouping.groups.count; i++)
        if (!grouping.groups.items[i]->leader &&
            (grouping.groups.items[i]->is_kept || !grouping.groups.items[i]->record))
            LIST_PUSH(arena, &families, assemble(&grouping, grouping.groups.items[i]));
    for (uint32_t i = 0; i < families.count; i++) {
        const IrType *record = families.items[i]->record;
        families.items[i]->is_base =
            record && ((Group *)g_hash_table_lookup(by_record, &record->span))->is_base;
    }
    return families;
}

void families_clear(Families *families)
{
    for (uint32_t i = 0; i < families->count; i++)
        g_hash_table_unref(families->items[i]->mentioners);
}

const GPtrArray *family_mentioners(const Family *family, const StateVar *var, MentionKind kind)
{
    static const GPtrArray none;
    const GPtrArray *mentioners = g_hash_table_lookup(family->mentioners, mentioners_key(var, kind));
    return mentioners ? mentioners : &none;
}
