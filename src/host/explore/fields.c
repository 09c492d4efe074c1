#include "host/explore/fields.h"

#include "base/hash.h"
#include "host/memory/layout.h"

enum { MAX_KEYS = 8 };

typedef struct {
    uint64_t key;
    const char *root; // the struct that the key starts from; NULL for a variable
    HandleKind kind;
    const void *identity; // what all that it has held have in common; NULL for nothing
} FieldSummary;

struct FieldSummaries {
    Arena arena;
    GHashTable *set;
    bool is_complete;
};

FieldSummaries *field_summaries_new(void)
{
    FieldSummaries *fields = g_new0(FieldSummaries, 1);
    fields->set = g_hash_table_new(g_int64_hash, g_int64_equal);
    return fields;
}

void field_summaries_free(FieldSummaries *fields)
{
    g_hash_table_unref(fields->set);
    arena_clear(&fields->arena);
    g_free(fields);
}

static uint64_t with_declaration(uint64_t key, Span name)
{
    return hash_mix(hash_mix(key, (uintptr_t)name.file), name.begin);
}

// The names of one place, from the most particular: the way to it from its variable, and from each struct
// around it. They are made of declarations and indices, since offsets differ between units that lack a
// header.
static int find_keys(const HostBlock *block, int64_t offset, FieldSummary keys[MAX_KEYS])
{
    int count = 0;
    if (block->kind == BLOCK_STATIC && block->var)
        keys[count++] = (FieldSummary){with_declaration(0, block->var->span)};
    const IrType *type = block->type;
    if (type && type->size && offset > 0 && type->kind == TYPE_RECORD)
        offset %= (int64_t)type->size;
    while (type) {
        const IrField *field = field_at(type, offset);
        int64_t whole = offset;
        const IrType *part = part_at(type, &offset);
        if (field && count < MAX_KEYS)
            keys[count++] = (FieldSummary){.root = type->name};
        for (int i = 0; i < count; i++)
            keys[i].key =
                field ? with_declaration(keys[i].key, field->span.file ? field->span : field->type->span)
                      : hash_mix(keys[i].key, part ? (whole - offset) / (int64_t)part->size : offset);
        type = part;
    }
    return count;
}

static bool has_made(const IrFunction *function, const Object *object)
{
    const Site *site = object->made;
    while (site && site->function != function)
        site = site->caller;
    return site;
}

// A wrapper that takes whatever it is handed holds other kernels elsewhere. This counts the keys that name
// one wrapper among the many, by the variable or the struct that its maker keeps it in.
static int count_particular(const FieldSummary *keys, int count, const Object *object, Storer storer)
{
    const IrFunction *method = NULL;
    while (storer.caller && !has_made(storer.function, object)) {
        method = storer.function;
        storer = (Storer){storer.caller->function, storer.caller->caller};
    }
    if (!has_made(storer.function, object))
        return 0;
    if (!method)
        return count;
    const IrType *wrapper = method->kind == FUNCTION_PLAIN ? NULL : method->vars[0]->type->target;
    for (int i = 0; wrapper && i < count; i++)
        if (keys[i].root == wrapper->name)
            return i;
    return 0;
}

void field_summaries_learn(FieldSummaries *fields, const HostBlock *block, Number offset,
                           const Object *object, Storer storer)
{
    FieldSummary keys[MAX_KEYS];
    int count = fields->is_complete ? 0 : find_keys(block, offset.constant, keys);
    bool is_bare = !storer.function || (block->type && ir_element(block->type)->field_count == 0);
    int particular = is_bare ? count : count_particular(keys, count, object, storer);
    // So does one that takes whatever a program has.
    if (object->maker && object->maker->id == API_clCreateKernelsInProgram)
        particular = 0;
    for (int i = 0; i < count; i++) {
        FieldSummary *summary = g_hash_table_lookup(fields->set, &keys[i]);
        keys[i].kind = object->kind;
        keys[i].identity = i < particular ? model_identity(object) : NULL;
        if (!summary)
            g_hash_table_add(fields->set, arena_copy(&fields->arena, &keys[i], sizeof keys[i]));
        else
            summary->identity = summary->kind == object->kind && i < particular
                                    ? model_identity_join(object, summary->identity)
                                    : NULL;
    }
}

void field_summaries_complete(FieldSummaries *fields)
{
    fields->is_complete = true;
}

static const FieldSummary *find_summary(const FieldSummaries *fields, const HostBlock *block, int64_t offset)
{
    FieldSummary keys[MAX_KEYS];
    const FieldSummary *summary = NULL;
    for (int i = 0, count = find_keys(block, offset, keys); i < count && !summary; i++)
        summary = g_hash_table_lookup(fields->set, &keys[i]);
    return summary;
}

const void *field_summaries_recall(const FieldSummaries *fields, const HostBlock *block, Number offset,
                                   HandleKind kind)
{
    if (!fields->is_complete || number_is_unknown(offset) ||
        (kind != HANDLE_KERNEL && kind != HANDLE_PROGRAM))
        return NULL;
    const FieldSummary *summary = find_summary(fields, block, offset.constant);
    // An unknown index may mean the next element as well as the first.
    const FieldSummary *next =
        offset.sum ? find_summary(fields, block, offset.constant + offset.sum->terms[0].coefficient) : NULL;
    return summary && summary->kind == kind && (!next || next->identity == summary->identity)
               ? summary->identity
               : NULL;
}
