// Lowers initializer lists. libclang shows them as written, so this resolves designators and left-out braces.
#include "frontend/lower.h"

// How far a designator may leap ahead: the elements in between take memory.
enum { MAX_LEAP = 1 << 16 };

// An aggregate that is being filled.
typedef struct Level {
    struct Level *outer;
    IrNode *node;
    Nodes values;
    uint64_t position;
} Level;

static bool has_elements(const IrType *type)
{
    return type->kind == TYPE_ARRAY || (type->kind == TYPE_RECORD && !type->is_library);
}

static bool is_full(const Level *level)
{
    const IrType *type = level->node->type;
    if (type->kind == TYPE_RECORD && !type->is_library)
        return level->position >= type->field_count || (type->is_union && level->values.count);
    return type->count && level->position >= type->count;
}

static const IrType *next_type(const Lowering *l, const Level *level)
{
    const IrType *type = level->node->type;
    if (type->kind == TYPE_RECORD)
        return level->position < type->field_count ? type->fields[level->position].type : l->unknown_type;
    return type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR ? type->target : l->unknown_type;
}

static void store(Lowering *l, Level *level, const IrNode *value)
{
    while (level->values.count <= level->position)
        LIST_PUSH(&l->scratch, &level->values, NULL);
    level->values.items[level->position++] = value;
}

static Level *enter(Lowering *l, Level *outer)
{
    Level *level = ARENA_NEW(&l->scratch, Level);
    Span span = outer->node->span;
    span.in_macro = true;
    *level = (Level){outer, node_new(l, IR_INIT, next_type(l, outer), span)};
    level->node->is_implicit = true;
    // `.a.x = 1, .a.y = 2` comes back to a member that it has begun.
    const IrNode *begun = outer->position < outer->values.count ? outer->values.items[outer->position] : NULL;
    for (uint32_t i = 0; begun && begun->kind == IR_INIT && i < begun->count; i++)
        LIST_PUSH(&l->scratch, &level->values, begun->children[i]);
    return level;
}

// What a list leaves out is zeros, unless C++ has an initializer or a constructor for it.
static void mark_presets(Lowering *l, Level *level)
{
    const IrType *type = level->node->type;
    if (type->is_union || !has_presets(l, type))
        return;
    const IrType *element = type->is_library ? type->arguments[0] : type->target;
    uint64_t count = element ? MIN(type->size / MAX(element->size, 1), MAX_LEAP) : type->field_count;
    Span span = level->node->span;
    span.in_macro = true;
    for (uint32_t i = 0; i < count; i++) {
        bool is_given = i < level->values.count && level->values.items[i];
        if (is_given || !(element || g_hash_table_contains(l->preset_fields, &type->fields[i])))
            continue;
        level->position = i;
        store(l, level, node_new(l, IR_UNKNOWN, element ? element : type->fields[i].type, span));
    }
}

static IrNode *finish(Lowering *l, Level *level)
{
    mark_presets(l, level);
    return with_children(l, level->node, level->values.items, level->values.count);
}

static Level *leave(Lowering *l, Level *level)
{
    store(l, level->outer, finish(l, level));
    return level->outer;
}

static Level *seek_field(Lowering *l, Level *level, const char *name)
{
    const IrType *type = level->node->type;
    for (level->position = 0; level->position < type->field_count; level->position++) {
        const IrField *field = &type->fields[level->position];
        if (field->name == name || (!field->name[0] && has_field(field->type, name)))
            return field->name == name ? level : seek_field(l, enter(l, level), name);
    }
    return NULL;
}

// NULL where the designators cannot be followed.
static Level *seek(Lowering *l, Level *level, Cursors designators)
{
    while (level->outer)
        level = leave(l, level);
    bool is_first = true;
    for (uint32_t i = 0; level && i < designators.count; i++) {
        CXCursor designator = designators.items[i];
        const char *name = designator.kind == CXCursor_MemberRef ? name_of(designator) : NULL;
        if (name && (!name[0] || strchr(name, '(')))
            continue; // an anonymous member, which seek_field finds
        if (!is_first)
            level = enter(l, level);
        is_first = false;
        int64_t index;
        if (name)
            level = seek_field(l, level, name);
        else if (level->node->type->kind == TYPE_ARRAY && evaluate_integer(designator, &index) &&
                 (uint64_t)index < (uint64_t)level->values.count + MAX_LEAP)
            level->position = index;
        else
            level = NULL;
    }
    return level;
}

static bool fills_whole(const IrNode *value, const IrType *type)
{
    if (type->kind == TYPE_ARRAY)
        return value->type->kind == TYPE_UNKNOWN ||
               (value->kind == IR_STRING && type->target->kind == TYPE_INT);
    // A class is made from other types by a conversion that is not shown.
    return value->type->kind == TYPE_UNKNOWN || value->type->name == type->name || !type->field_count;
}

static Level *add_value(Lowering *l, Level *level, CXCursor cursor)
{
    while (level->outer && is_full(level))
        level = leave(l, level);
    if (cursor.kind == CXCursor_InitListExpr && l->depth < IR_MAX_DEPTH) {
        const IrType *type = next_type(l, level);
        l->depth++;
        store(l, level, lower_initializer_list(l, cursor, type->kind ? type : type_of_cursor(l, cursor)));
        l->depth--;
        return level;
    }
    IrNode *value = lower(l, cursor);
    while (has_elements(next_type(l, level)) && !fills_whole(value, next_type(l, level)))
        level = enter(l, level);
    store(l, level, value);
    return level;
}

IrNode *lower_initializer_list(Lowering *l, CXCursor cursor, const IrType *type)
{
    Cursors items = operands_of(l, cursor);
    if (type->kind == TYPE_UNKNOWN || type->kind == TYPE_VOID)
        return lower_unknown(l, cursor);
    if (items.count == 1 && !has_elements(type)) {
        // The inner braces of a cl_float4 or a std::array, or those around a scalar.
        if (items.items[0].kind == CXCursor_InitListExpr)
            return lower_initializer_list(l, items.items[0], type);
        if (type->kind != TYPE_VECTOR && type->kind != TYPE_RECORD)
            return lower(l, items.items[0]);
    }

    Level top = {.node = node_new(l, IR_INIT, type, span_of(l, cursor))}, *level = &top;
    for (uint32_t i = 0; i < items.count; i++) {
        CXCursor item = items.items[i];
        if (item.kind == CXCursor_UnexposedExpr && clang_getCursorType(item).kind == CXType_Void) {
            Cursors parts = children_of(l, item);
            level = parts.count ? seek(l, level, (Cursors){parts.items, parts.count - 1}) : NULL;
            if (!level)
                return lower_opaque(l, cursor);
            item = parts.items[parts.count - 1];
            level->values.count = level->node->type->is_union ? 0 : level->values.count;
        }
        level = add_value(l, level, item);
    }
    while (level->outer)
        level = leave(l, level);
    // `char s[] = {"text"}`
    const IrNode *only = top.values.count == 1 ? top.values.items[0] : NULL;
    if (only && only->kind == IR_STRING && fills_whole(only, type) && type->kind == TYPE_ARRAY)
        return (IrNode *)only;
    if (type->kind == TYPE_RECORD && !type->is_library)
        top.values.count = MIN(top.values.count, type->field_count);
    return finish(l, &top);
}
