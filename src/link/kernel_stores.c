#include "link/kernel_stores.h"

#include "base/hash.h"
#include "link/recognize.h"
#include "query/syntax.h"
#include "query/types.h"
#include "query/words.h"

#include <string.h>

enum { ANY_ELEMENT = -1, MOST_COPIES = 6, MOST_NAMES = 32 };

// A variable or a field, or an element of one.
typedef struct {
    const IrNode *root;
    const IrNode *index; // of the element, or of the record that has the field; may be NULL
    bool is_last;        // as `back()` gives
} Storage;

typedef struct Store {
    const IrNode *index; // may be NULL
    const IrNode *value; // a kernel, or a call that makes one in place
    const IrFunction *function;
    struct Store *next;
} Store;

struct KernelStores {
    Arena arena;
    const Linker *linker;
    EffectTable *effect_table;
    GPtrArray *units;    // of the part
    GHashTable *stores;  // IrUnit to a table from a declaration's key to its Store
    GHashTable *answers; // IrNode to NameLiterals
};

typedef struct {
    KernelStores *all;
    const IrFunction *function;
    GHashTable *stores;
} Collector;

static bool is_wrapper(const IrType *type)
{
    if (type->is_library && type->argument_count && !type->handle && g_str_has_suffix(type->name, "_ptr"))
        type = type->arguments[0];
    return holds_one_kernel(type);
}

static bool is_kernel(const IrType *type)
{
    return type->handle == HANDLE_KERNEL || is_wrapper(type) ||
           (type->is_library && g_str_has_suffix(type->name, "_ptr") && held_handle(type) == HANDLE_KERNEL);
}

static bool is_library_call(const IrNode *node, uint32_t arguments)
{
    return node->kind == IR_CALL && node->count == arguments + 1 && ir_callee(node) &&
           ir_callee(node)->is_library;
}

// Each of the names has a space on both sides.
static bool is_method(const IrNode *call, const char *names)
{
    g_autofree char *name = g_strconcat(" ", short_name(ir_callee(call)), " ", NULL);
    return strstr(names, name);
}

static Storage storage_of(const IrNode *node)
{
    for (Storage storage = {node};; storage.root = node) {
        const IrNode *index = node->kind == IR_INDEX ? node->children[1] : NULL;
        if (is_library_call(node, 2) && is_method(node, " operator[] at "))
            index = node->children[2];
        storage.index = storage.index ? storage.index : index;
        bool is_accessor = is_library_call(node, 1);
        storage.is_last |= is_accessor && is_method(node, " back ");
        if (node->kind == IR_CALL && (index || is_accessor)) {
            node = node->children[1];
        } else if (index || node->kind == IR_CAST || node->kind == IR_DEREF || node->kind == IR_ADDRESS ||
                   (node->kind == IR_MEMBER && (node->field->is_base || !node->field->span.file)) ||
                   (node->kind == IR_CONSTRUCT && node->count == 1 && is_kernel(node->children[0]->type))) {
            node = node->children[0];
        } else {
            if (!storage.index && node->kind == IR_MEMBER && node->children[0]->kind == IR_INDEX)
                storage.index = node->children[0]->children[1];
            return storage;
        }
    }
}

static int64_t element_at(const IrNode *index)
{
    int64_t element;
    return index && literal_value(ir_without_casts(index), &element) && element >= 0 ? element : ANY_ELEMENT;
}

// NULL for what is neither a variable nor a field.
static void *key_of(const IrNode *root)
{
    if (root->kind == IR_VAR && root->var->storage == STORAGE_EXTERN)
        return (void *)root->var->link;
    Span name = root->kind == IR_VAR      ? root->var->span
                : root->kind == IR_MEMBER ? root->field->span
                                          : (Span){0};
    return name.file ? (void *)(uintptr_t)hash_mix((uintptr_t)name.file, name.begin) : NULL;
}

static void add_store(Collector *c, Storage target, const IrNode *value)
{
    void *key = key_of(target.root);
    if (!key || !value)
        return;
    Store store = {target.index, value, c->function, g_hash_table_lookup(c->stores, key)};
    g_hash_table_insert(c->stores, key, arena_copy(&c->all->arena, &store, sizeof store));
}

static bool may_make_kernel(const Collector *c, const IrNode *call)
{
    const IrFunction *callee = ir_invoked(call);
    if (!callee || callee->is_library)
        return call->api && call->api->id == API_clCreateKernelsInProgram;
    const IrFunction *definition =
        linker_function(c->all->linker, callee, c->function->unit, c->function->unit);
    return definition ? function_effects(c->all->effect_table, definition).flags & EFFECT_MAKES_KERNELS
                      : name_parameter(callee) >= 0;
}

static void collect_call(Collector *c, const IrNode *call)
{
    const IrFunction *callee = ir_callee(call);
    if (callee && callee->is_library && callee->kind == FUNCTION_METHOD && call->count > 2) {
        const IrType *object = call->children[1]->type;
        if ((is_kernel(object) || held_handle(object) == HANDLE_KERNEL) &&
            is_method(call, " operator= reset push_back emplace_back insert emplace "))
            add_store(c, storage_of(call->children[1]), call->count == 3 ? call->children[2] : call);
        return;
    }
    for (uint32_t i = 1; i < call->count; i++) {
        const IrType *type =
            callee && i <= callee->param_count ? callee->vars[i - 1]->type : call->children[i]->type;
        if ((type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE) && !type->target->is_const &&
            type->target->handle == HANDLE_KERNEL && may_make_kernel(c, call))
            add_store(c, storage_of(call->children[i]), call);
    }
}

static bool collect(const IrNode *node, void *data)
{
    Collector *c = data;
    if (node->kind == IR_CALL)
        collect_call(c, node);
    if (node->kind == IR_ASSIGN && is_kernel(node->children[0]->type))
        add_store(c, storage_of(node->children[0]), node->children[1]);
    if (node->kind == IR_DECLARE || node->kind == IR_FOR_EACH) {
        const IrType *type =
            node->var->type->kind == TYPE_REFERENCE ? node->var->type->target : node->var->type;
        if (is_kernel(type) || held_handle(type) == HANDLE_KERNEL)
            add_store(c, (Storage){&(IrNode){IR_VAR, .var = node->var}}, ir_child(node, 0));
    }
    for (uint32_t i = 0; node->kind == IR_INIT && i < MIN(node->count, node->type->field_count); i++)
        if (is_kernel(node->type->fields[i].type))
            add_store(c, (Storage){&(IrNode){IR_MEMBER, .field = &node->type->fields[i]}}, node->children[i]);
    return true;
}

static const Store *stores_in(KernelStores *all, const IrUnit *unit, void *key)
{
    Collector c = {all, .stores = g_hash_table_lookup(all->stores, unit)};
    if (!c.stores) {
        g_hash_table_insert(all->stores, (void *)unit, c.stores = g_hash_table_new(NULL, NULL));
        for (uint32_t i = 0; i < unit->named_functions.count; i++) {
            c.function = &unit->named_functions.items[i];
            ir_walk(c.function->body, collect, &c);
        }
    }
    return g_hash_table_lookup(c.stores, key);
}

int name_parameter(const IrFunction *function)
{
    int counts[2] = {0}, last[2] = {0};
    for (uint32_t i = 0; i < function->param_count; i++) {
        const IrVar *parameter = function->vars[i];
        const IrType *type =
            parameter->type->kind == TYPE_REFERENCE ? parameter->type->target : parameter->type;
        // A program often has the name of its first kernel.
        if (!holds_text(type) || type->kind == TYPE_INT || mentions_word(parameter->name, WORDS_PROGRAM))
            continue;
        bool is_kernels = mentions_word(parameter->name, WORDS_KERNEL);
        counts[is_kernels]++;
        last[is_kernels] = (int)i;
    }
    return counts[counts[1] > 0] == 1 ? last[counts[1] > 0] : -1;
}

static const IrNode *past_conversions(const IrNode *text)
{
    while (text && (text->kind == IR_CAST || text->kind == IR_CONSTRUCT || is_library_call(text, 1)))
        text = ir_child(text, text->kind == IR_CALL);
    return text;
}

// NULL for any other text.
static const IrNode *name_literal(const IrNode *text)
{
    text = past_conversions(text);
    if (text && text->kind == IR_VAR && ir_element(text->var->type)->is_const)
        text = past_conversions(text->var->initializer);
    const char *name = text && text->kind == IR_STRING ? text->string->bytes : "";
    return *name && !name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")] ? text : NULL;
}

// Where no declaration tells which argument is the name, as for `emplace_back`, it is the last that can be
// one.
static const IrNode *name_argument(const IrNode *call)
{
    const IrFunction *callee = ir_invoked(call);
    if (call->kind == IR_CALL && call->api)
        return api_argument(call, ROLE_NAME);
    if (callee && callee->param_count && !callee->is_library) {
        int position = name_parameter(callee);
        return position < 0 ? NULL : ir_child(call, position + (call->kind == IR_CALL ? 1 : -1));
    }
    for (uint32_t i = call->count; i-- > 0;) {
        const IrNode *argument = call->children[i];
        if (argument && argument->type->kind != TYPE_INT && holds_text(argument->type) && !is_zero(argument))
            return argument;
    }
    return NULL;
}

typedef struct {
    KernelStores *all;
    const IrUnit *unit; // that asks
    NameLiterals found;
    unsigned steps;
} Search;

static bool follow(Search *s, const IrFunction *function, const IrNode *node, unsigned depth);

static bool add_name(Search *s, const IrNode *literal)
{
    for (uint32_t i = 0; i < s->found.count; i++)
        if (g_str_equal(s->found.items[i]->string->bytes, literal->string->bytes))
            return true;
    LIST_PUSH(&s->all->arena, &s->found, literal);
    return s->found.count <= MOST_NAMES;
}

// As in `kernels[i] = create(names[i])`, or `entries[i].name`. NULL where the store is of another form.
static const IrNode *name_in_table(const Search *s, const Store *store, int64_t element)
{
    const IrNode *maker = storage_of(store->value).root;
    bool is_call = maker->kind == IR_CALL || maker->kind == IR_CONSTRUCT;
    const IrNode *name = is_call ? past_conversions(name_argument(maker)) : NULL;
    const IrNode *row = name && name->kind == IR_MEMBER ? name->children[0] : name;
    if (!row || row->kind != IR_INDEX || row->children[0]->kind != IR_VAR || !store->index ||
        !same_expression(row->children[1], store->index))
        return NULL;
    const IrVar *var = row->children[0]->var;
    const IrNode *table = initializer_of(
        var->storage == STORAGE_EXTERN ? linker_variable(s->all->linker, var, store->function->unit, s->unit)
                                       : var);
    const IrNode *entry = table && table->kind == IR_INIT && element >= 0 && element < table->count
                              ? table->children[element]
                              : NULL;
    if (entry && name != row)
        entry = entry->kind == IR_INIT ? ir_child(entry, name->field - row->type->fields) : NULL;
    return name_literal(entry);
}

static bool follow_stores(Search *s, const IrFunction *function, Storage storage, unsigned depth)
{
    void *key = key_of(storage.root);
    bool is_local = storage.root->kind == IR_VAR && storage.root->var->storage != STORAGE_EXTERN;
    const Store *stores = stores_in(s->all, function->unit, key);
    // They are listed from the last to the first.
    for (const Store *store = stores; store && storage.is_last; store = store->next)
        if (store->function == function && store->value->span.end <= storage.root->span.begin)
            return follow(s, function, store->value, depth);
    int64_t element = element_at(storage.index);
    bool has_any = false;
    for (guint next = 0; stores || (!is_local && next < s->all->units->len);) {
        if (!stores) {
            const IrUnit *unit = s->all->units->pdata[next++];
            stores = unit == function->unit ? NULL : stores_in(s->all, unit, key);
            continue;
        }
        if (element == ANY_ELEMENT || element_at(stores->index) == ANY_ELEMENT ||
            element == element_at(stores->index)) {
            const IrNode *listed = name_in_table(s, stores, element);
            if (listed ? !add_name(s, listed) : !follow(s, stores->function, stores->value, depth))
                return false;
            has_any = true;
        }
        stores = stores->next;
    }
    return has_any;
}

static bool is_return(const IrNode *node)
{
    return node->kind == IR_RETURN && ir_child(node, 0) && !is_zero(node->children[0]);
}

static bool is_another_return(const IrNode *node, const void *first)
{
    return node != first && is_return(node);
}

static bool follow_result(Search *s, const IrFunction *function, const IrNode *call, unsigned depth)
{
    const IrFunction *callee = ir_callee(call);
    callee = callee && !callee->is_virtual ? linker_function(s->all->linker, callee, function->unit, s->unit)
                                           : NULL;
    const IrNode *exit = callee ? find_where(callee->body, is_return) : NULL;
    return exit && !find_node(callee->body, is_another_return, exit) &&
           follow(s, callee, exit->children[0], depth);
}

// False where the kernel may have a name that we do not know.
static bool follow(Search *s, const IrFunction *function, const IrNode *node, unsigned depth)
{
    enum { MOST_STEPS = 1000 };
    Storage storage = storage_of(node);
    node = storage.root;
    if (depth++ > MOST_COPIES || s->steps++ > MOST_STEPS)
        return false;
    if (is_zero(node) || (node->kind == IR_CONSTRUCT && !node->count))
        return true;
    if (node->kind == IR_CONDITIONAL)
        return follow(s, function, node->children[1], depth) && follow(s, function, node->children[2], depth);
    if (node->kind == IR_NEW)
        return ir_child(node, 1) && follow(s, function, node->children[1], depth);
    const IrNode *literal =
        node->kind == IR_CALL || node->kind == IR_CONSTRUCT ? name_literal(name_argument(node)) : NULL;
    if (literal)
        return add_name(s, literal);

    uint32_t before = s->found.count;
    if (node->kind == IR_CALL
            ? follow_result(s, function, node, depth)
            : key_of(node) && !(node->kind == IR_VAR && node->var->storage == STORAGE_PARAMETER) &&
                  follow_stores(s, function, storage, depth))
        return true;

    // A wrapper's field takes any name, and the wrapper itself tells which.
    const IrNode *object = node->kind == IR_MEMBER                     ? node->children[0]
                           : node->kind == IR_CALL && node->count == 2 ? node->children[1]
                                                                       : NULL;
    s->found.count = before;
    return object && is_wrapper(object->type) && node->type->handle && follow(s, function, object, depth) &&
           s->found.count > before;
}

NameLiterals names_stored_in(KernelStores *all, const IrFunction *function, const IrNode *kernel)
{
    const NameLiterals *answer = g_hash_table_lookup(all->answers, kernel);
    if (!answer) {
        Search search = {all, function->unit};
        if (!follow(&search, function, kernel, 0))
            search.found.count = 0;
        answer = arena_copy(&all->arena, &search.found, sizeof search.found);
        g_hash_table_insert(all->answers, (void *)kernel, (void *)answer);
    }
    return *answer;
}

const IrVar *parameter_with_kernel(const IrNode *kernel)
{
    const IrNode *root = storage_of(kernel).root;
    if (root->kind == IR_MEMBER && is_wrapper(root->children[0]->type))
        root = storage_of(root->children[0]).root;
    return root->kind == IR_VAR && root->var->storage == STORAGE_PARAMETER && is_kernel(root->type)
               ? root->var
               : NULL;
}

KernelStores *kernel_stores_new(const Linker *linker, EffectTable *effect_table, const Part *part)
{
    KernelStores *all = g_new(KernelStores, 1);
    *all =
        (KernelStores){.linker = linker,
                       .effect_table = effect_table,
                       .units = g_ptr_array_new(),
                       .stores = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref),
                       .answers = g_hash_table_new(NULL, NULL)};
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < part->functions.count; i++)
        if (g_hash_table_add(seen, (void *)part->functions.items[i]->unit))
            g_ptr_array_add(all->units, (void *)part->functions.items[i]->unit);
    return all;
}

void kernel_stores_free(KernelStores *all)
{
    g_ptr_array_unref(all->units);
    g_hash_table_unref(all->stores);
    g_hash_table_unref(all->answers);
    arena_clear(&all->arena);
    g_free(all);
}
