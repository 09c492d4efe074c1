// Guesses from names and shapes, for which no code is run.
#include "link/recognize.h"

#include "base/path.h"
#include "query/words.h"

#include <string.h>

bool is_bindings(const IrFunction *function)
{
    return function && function->is_library && g_str_has_prefix(function->name, "cl::");
}

bool is_test(const IrFunction *function)
{
    return mentions_word(function->name, WORDS_TEST) ||
           mentions_word(path_name(function->unit->file), WORDS_TEST);
}

bool is_string_class(const IrType *type)
{
    return type->is_library && g_str_has_prefix(type->name, "std::basic_") && strstr(type->name, "string");
}

bool holds_text(const IrType *type)
{
    while (type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY)
        type = type->target;
    return is_string_class(type) || (type->kind == TYPE_INT && type->size == 1);
}

static bool is_printable(const IrType *type)
{
    bool is_text = (type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY) && type->target->size == 1;
    return is_text || type->kind == TYPE_BOOL || type->kind == TYPE_INT || type->kind == TYPE_FLOAT;
}

bool only_prints(const IrNode *unknown)
{
    bool has_format = false;
    for (uint32_t i = 0; i < unknown->count; i++) {
        const IrNode *part = unknown->children[i];
        if (!part || (part->kind == IR_UNKNOWN && !part->count))
            continue;
        has_format |= part->kind == IR_STRING && strpbrk(part->string->bytes, "%\n");
        // What stands before the format may be a buffer to fill, or a status to set.
        if (!is_printable(part->type) || (!has_format && part->kind != IR_INT && part->kind != IR_STRING))
            return false;
    }
    return has_format;
}
