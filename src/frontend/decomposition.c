// Lowers structured bindings. `auto [a, b] = f()` declares one variable, and each name is a member of it.
#include "frontend/lower.h"

typedef struct {
    const IrVar *whole;
    IrField field;
} Part;

// False for a std::tuple and its like, whose layout is the library's own affair.
static bool find_offset(const IrType *whole, uint32_t index, uint32_t count, uint64_t *offset)
{
    if (whole->kind != TYPE_RECORD)
        return false;
    if (!whole->is_library) {
        bool is_plain = whole->field_count == count && !whole->fields[index].is_base &&
                        !whole->fields[index].is_bit_field;
        *offset = is_plain ? whole->fields[index].offset : 0;
        return is_plain;
    }
    if (!g_str_equal(whole->name, "std::pair") || whole->argument_count != 2)
        return false;
    uint64_t first = whole->arguments[0]->size, alignment = whole->arguments[1]->alignment;
    if (!first || !alignment)
        return false;
    *offset = index ? (first + alignment - 1) / alignment * alignment : 0;
    return true;
}

bool bind_parts(Lowering *l, CXCursor declaration, const IrVar *whole)
{
    const IrType *type = without_reference(whole->type);
    Cursors names = children_of(l, declaration);
    while (names.count && names.items[names.count - 1].kind != CXCursor_UnexposedDecl)
        names.count--;
    bool is_known = true;
    for (uint32_t i = 0; i < names.count; i++) {
        Part *part = ARENA_NEW(l->arena, Part);
        *part = (Part){whole, {name_of(names.items[i])}};
        if (find_offset(type, i, names.count, &part->field.offset)) {
            part->field.type = type->is_library ? type->arguments[i] : type->fields[i].type;
            remember(l, names.items[i], part);
        } else {
            is_known = false;
        }
    }
    return is_known;
}

IrNode *lower_part(Lowering *l, CXCursor use, CXCursor named)
{
    const Part *part = named.kind == CXCursor_UnexposedDecl ? entity_of(l, named) : NULL;
    if (!part)
        return NULL;
    Span span = span_of(l, use), hidden = span;
    hidden.in_macro = true;
    IrNode *whole = var_node(l, part->whole, hidden);
    whole->is_implicit = true;
    return member_node(l, whole, &part->field, span);
}
