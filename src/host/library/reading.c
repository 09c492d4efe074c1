// Guesses which strings hold a file's text.
#include "host/library/reading.h"

#include "host/library/std_strings.h"
#include "host/memory/memory.h"
#include "host/memory/texts.h"

const Text *as_path(const Text *text)
{
    return text && text->count == 1 && text->pieces[0].kind == PIECE_FILE ? text->pieces[0].path : text;
}

const Text *open_path(Machine *m, const Text *name, const IrNode *opener)
{
    const Text *path = as_path(name) ? as_path(name) : text_join(&m->arena, NULL, NULL);
    Text *opened = arena_copy(&m->arena, path, sizeof *path);
    opened->opener = opener;
    return m->library.opened_path = opened;
}

const Text *kernel_path_among(Machine *m, const Invocation *call)
{
    for (uint32_t i = 0; i < call->count; i++) {
        Value value = as_pointer(passed(call, i));
        bool is_string = is_string_class(argument_type(call, i));
        const Text *text = as_path(is_string ? string_text(m, value) : text_at(m, value));
        if (names_kernel_file(text))
            return text;
    }
    return NULL;
}

static bool points_to_characters(const IrType *type)
{
    return type->kind == TYPE_POINTER && (type->target->size == 1 || type->target->kind == TYPE_VOID);
}

bool gives_string(const Invocation *call)
{
    const IrType *type = call->node->type;
    return is_string_class(type) || (type->kind == TYPE_POINTER && type->target->size == 1);
}

static bool is_open_to_guess(Machine *m, const Text *text)
{
    return !holds_file(text) && !names_kernel_file(text) &&
           (!text_known(&m->arena, text) || text->count == 0);
}

static Value fill_in(Machine *m, Value characters, const Text *content)
{
    if (characters.kind != VALUE_POINTER)
        return text_value(m, content, BLOCK_UNKNOWN);
    if (is_open_to_guess(m, text_at(m, characters)))
        put_text(m, characters, content, NULL);
    return characters;
}

static void fill_in_string(Machine *m, Value string, const Text *content)
{
    if (is_open_to_guess(m, string_text(m, string)))
        set_string(m, string, content);
}

Value suppose_read(Machine *m, const Invocation *call, Value result, const Text *path)
{
    const Text *content = text_of_file(m, path);
    for (uint32_t i = 0; call->callee && i < MIN(call->count, call->callee->param_count); i++) {
        const IrType *type = call->callee->vars[i]->type, *target = type->target;
        Value slot = passed(call, i);
        if ((type->kind != TYPE_POINTER && type->kind != TYPE_REFERENCE) || target->is_const ||
            slot.kind != VALUE_POINTER)
            continue;
        if (is_string_class(target))
            fill_in_string(m, slot, content);
        else if (points_to_characters(target) && slot.block->kind != BLOCK_UNKNOWN)
            store(m, slot, target, fill_in(m, load(m, slot, target, NULL), content), NULL);
    }
    if (is_string_class(call->node->type))
        fill_in_string(m, as_pointer(result), content);
    return points_to_characters(call->node->type) ? fill_in(m, result, content) : result;
}

void read_file_into(Machine *m, Value pointer, Number size, const Text *content, const IrNode *at)
{
    if (pointer.kind != VALUE_POINTER)
        return;
    HostBlock *block = pointer.block;
    bool was_untouched = block->writes == 0 && block->contents->fill == FILL_UNSET && !block->has_escaped;
    // A size with nothing added to it is the file's own, and leaves none of the zeros that were there.
    bool fills_all = block->writes == 0 && number_atom(size) && number_equal(size, block->size);
    if (pointer.pointee && pointer.pointee->size != 1) {
        fill_memory(m, pointer, size, FILL_UNKNOWN, at);
        return;
    }
    put_text(m, pointer, content, at);
    put_patch(m, block, extent_of(pointer, size), FILL_UNKNOWN);
    block->is_unterminated = (was_untouched || fills_all) && number_is(pointer.number, 0);
}
