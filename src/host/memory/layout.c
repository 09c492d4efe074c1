// Walks from a type down to the part at an offset.
#include "host/memory/layout.h"

#include <string.h>

bool is_class(const IrType *type, const char *name)
{
    return type->kind == TYPE_RECORD && strcmp(type->name, name) == 0;
}

const IrType *element_of(const IrType *type)
{
    return type->argument_count ? type->arguments[0] : NULL;
}

static const IrType *array_element(const IrType *type)
{
    if (type->kind == TYPE_ARRAY)
        return type->target;
    return type->is_library && is_class(type, "std::array") ? element_of(type) : NULL;
}

const IrField *field_at(const IrType *type, int64_t offset)
{
    for (uint32_t i = type->field_count; i-- > 0;) {
        const IrField *field = &type->fields[i];
        uint64_t size = field->type->size;
        if ((int64_t)field->offset <= offset && (!size || (uint64_t)offset - field->offset < size))
            return field;
    }
    return NULL;
}

const IrType *part_at(const IrType *type, int64_t *offset)
{
    const IrType *element = array_element(type);
    if (element && element->size) {
        *offset %= (int64_t)element->size;
        return element;
    }
    const IrField *field = field_at(type, *offset);
    if (field)
        *offset -= (int64_t)field->offset;
    return field ? field->type : NULL;
}

Extent array_around(const IrType *type, int64_t offset, uint64_t stride)
{
    for (int64_t within = offset; type && (!type->size || type->size > stride);
         type = part_at(type, &within)) {
        if (type->size)
            within %= (int64_t)type->size;
        const IrType *element = array_element(type);
        if (element && type->size && element->size <= stride)
            return (Extent){offset - within, offset - within + (int64_t)type->size};
    }
    return WHOLE_BLOCK;
}

bool is_iterator(const IrType *type)
{
    static const char *const iterators[] = {"__gnu_cxx::__normal_iterator",
                                            "std::__wrap_iter",
                                            "std::_Deque_iterator",
                                            "std::_List_iterator",
                                            "std::_List_const_iterator",
                                            "std::_Rb_tree_iterator",
                                            "std::_Rb_tree_const_iterator",
                                            "std::__detail::_Node_iterator",
                                            "std::__detail::_Node_const_iterator",
                                            "std::__detail::_Node_iterator_base",
                                            NULL};
    const char *colon = type->is_library ? strrchr(type->name, ':') : NULL;
    return colon && colon[1] == '_' && g_strv_contains(iterators, type->name);
}

bool is_smart_pointer(const IrType *type)
{
    return is_class(type, "std::unique_ptr") || is_class(type, "std::shared_ptr");
}

bool is_scalar(const IrType *type)
{
    if (type->kind == TYPE_RECORD)
        return type->handle || is_iterator(type);
    return type->kind != TYPE_ARRAY && type->kind != TYPE_VECTOR;
}

uint64_t second_offset(const IrType *pair)
{
    uint64_t alignment = MAX(pair->arguments[1]->alignment, 1);
    return (pair->arguments[0]->size + alignment - 1) / alignment * alignment;
}

bool needs_destructor(const IrType *type)
{
    if (type->kind == TYPE_ARRAY)
        return needs_destructor(type->target);
    for (uint32_t i = 0; !type->destructor && i < type->field_count; i++)
        if (is_unknown_base(&type->fields[i]) || needs_destructor(type->fields[i].type))
            return true;
    return type->destructor;
}
