// std::string, and the streams that build one or read a file.
#include "host/library/std_strings.h"

#include "host/interpret/unfollowed.h"
#include "host/library/reading.h"
#include "host/library/std_containers.h"
#include "host/memory/memory.h"
#include "host/memory/texts.h"
#include "query/syntax.h"

static const Text *empty_text(Machine *m)
{
    return text_of_bytes(&m->arena, "", 0);
}

static Value characters_of(Machine *m, Value string)
{
    Value data = load(m, string, pointer_type(m), NULL);
    return value_is_null(data) ? text_value(m, empty_text(m), BLOCK_UNKNOWN) : data;
}

const Text *string_text(Machine *m, Value string)
{
    return string.kind == VALUE_POINTER ? text_at(m, characters_of(m, string)) : NULL;
}

void set_string(Machine *m, Value string, const Text *text)
{
    HostBlock *block = value_block(peek(string));
    if (!block || (block->contents->owner != string.block && block->kind != BLOCK_UNKNOWN))
        block =
            give_storage(m, string, number_unknown(), FILL_UNKNOWN, "std::string", m->frame->function->body);
    put_text(m, pointer_to(block, NULL), text, NULL);
}

const Text *text_of_argument(Machine *m, const Invocation *call, uint32_t index)
{
    const IrType *type = argument_type(call, index);
    Value value = argument(m, call, index);
    const IrType *class = past_pointer(type);
    if (class->kind == TYPE_RECORD && !is_iterator(class))
        return string_text(m, as_pointer(value));
    int64_t character;
    if (type->size == 1 && type->kind == TYPE_INT && value_constant(value, &character))
        return text_of_bytes(&m->arena, arena_copy(&m->arena, &(char){(char)character}, 1), 1);
    return text_at(m, value);
}

static Value new_string(Machine *m, const Invocation *call, const Text *text)
{
    Value string = temporary(m, call->node->type);
    set_string(m, string, text);
    return load(m, string, call->node->type, NULL);
}

// What `(text)`, `(text, length)`, `(begin, end)` or `(count, character)` stands for.
static const Text *text_of_arguments(Machine *m, const Invocation *call)
{
    const IrType *first = argument_type(call, 1), *second = argument_type(call, 2);
    if (call->count < 2 || is_class(first, "std::allocator"))
        return empty_text(m);
    const Text *text = first->kind == TYPE_INT && first->size > 1 ? NULL : text_of_argument(m, call, 1);
    if (holds_file(text) || call->count == 2 || is_class(second, "std::allocator") ||
        call->written[2]->is_default)
        return text;
    return first->kind != TYPE_RECORD && second->kind == TYPE_INT
               ? text_prefix(m, text, number_argument(m, call, 2))
               : NULL;
}

static Value run_assign(Machine *m, const Invocation *call)
{
    set_string(m, passed(call, 0), text_of_arguments(m, call));
    return passed(call, 0);
}

static Value run_append(Machine *m, const Invocation *call)
{
    Value string = passed(call, 0);
    set_string(m, string, text_join(&m->arena, string_text(m, string), text_of_arguments(m, call)));
    return string;
}

static Value run_data(Machine *m, const Invocation *call)
{
    return characters_of(m, passed(call, 0));
}

static Value run_index(Machine *m, const Invocation *call)
{
    return pointer_plus(characters_of(m, passed(call, 0)), number_argument(m, call, 1));
}

static Value run_length(Machine *m, const Invocation *call)
{
    return value_of_number(text_length(m, string_text(m, passed(call, 0))));
}

static Value run_empty(Machine *m, const Invocation *call)
{
    return value_of_number(number_not(run_length(m, call).number));
}

static Number identity_of_argument(Machine *m, const Invocation *call, uint32_t index)
{
    Value value = argument(m, call, index);
    return text_identity(m, is_string_class(argument_type(call, index)) ? characters_of(m, as_pointer(value))
                                                                        : value);
}

Value compare_strings(Machine *m, const Invocation *call)
{
    Number first = identity_of_argument(m, call, 0);
    Number is_same = number_not(number_sub(first, identity_of_argument(m, call, 1)));
    return value_of_number(is_named(call, "operator==") ? is_same : number_not(is_same));
}

static Value run_plus(Machine *m, const Invocation *call)
{
    if (!is_string_class(call->node->type))
        return call_unknown_library(m, call);
    return new_string(m, call,
                      text_join(&m->arena, text_of_argument(m, call, 0), text_of_argument(m, call, 1)));
}

static const Text *printed(Machine *m, const Invocation *call, uint32_t index)
{
    const IrType *type = argument_type(call, index);
    if (type->kind == TYPE_INT && type->size > 1)
        return text_of_integer(m, argument(m, call, index));
    Value value = argument(m, call, index);
    if (value.kind == VALUE_FUNCTION)
        return text_of_bytes(&m->arena, "\n", g_str_equal(short_name(value.function), "endl"));
    return type->kind == TYPE_FLOAT ? NULL : text_of_argument(m, call, index);
}

static Value run_to_string(Machine *m, const Invocation *call)
{
    return new_string(m, call, printed(m, call, 0));
}

static Value run_print(Machine *m, const Invocation *call)
{
    Value stream = passed(call, 0);
    const Text *text = printed(m, call, 1);
    if (stream.kind == VALUE_POINTER && stream.block->kind != BLOCK_STATIC)
        set_string(m, stream, text_join(&m->arena, string_text(m, stream), text));
    return stream;
}

static Value run_string_stream(Machine *m, const Invocation *call)
{
    const IrType *first = argument_type(call, 1);
    set_string(m, passed(call, 0), is_string_class(first) ? text_of_argument(m, call, 1) : empty_text(m));
    return unknown_value();
}

static Value run_str(Machine *m, const Invocation *call)
{
    return call->count > 1 ? run_string_stream(m, call)
                           : new_string(m, call, string_text(m, passed(call, 0)));
}

// A file's stream, and an iterator over it, hold the file's content as a string holds its text.
static Value run_open(Machine *m, const Invocation *call)
{
    const Text *path = open_path(m, call->count > 1 ? text_of_argument(m, call, 1) : NULL, call->node);
    set_string(m, passed(call, 0), call->count > 1 ? text_of_file(m, path) : NULL);
    return unknown_value();
}

static Value run_getline(Machine *m, const Invocation *call)
{
    const Text *content = string_text(m, passed(call, 0));
    set_string(m, passed(call, 1), holds_file(content) ? content : NULL);
    return passed(call, 0);
}

static Value run_read(Machine *m, const Invocation *call)
{
    const Text *content = string_text(m, passed(call, 0));
    read_file_into(m, data_argument(m, call, 1), number_argument(m, call, 2),
                   holds_file(content) ? content : NULL, call->node);
    return passed(call, 0);
}

// A method that we do not follow leaves a file's text what it was, near enough, and any other unknown.
static Value run_other(Machine *m, const Invocation *call)
{
    const IrType *object = call->callee->param_count ? call->callee->vars[0]->type->target : NULL;
    if (!(object && object->is_const) && !holds_file(string_text(m, passed(call, 0))))
        set_string(m, passed(call, 0), NULL);
    invalidate_arguments(m, call, 1, MAY_CHANGE);
    return fresh_result(m, call);
}

const BuiltinRow string_class_builtins[] = {
    {"std::basic_string::basic_string std::basic_string::operator= std::basic_string::assign "
     "std::basic_string::clear std::istreambuf_iterator::istreambuf_iterator",
     run_assign},
    {"std::basic_string::operator+= std::basic_string::append std::basic_string::push_back", run_append},
    {"std::basic_string::c_str std::basic_string::data std::basic_string::front", run_data},
    {"std::basic_string::operator[]", run_index},
    {"std::basic_string::size std::basic_string::length", run_length},
    {"std::basic_string::empty", run_empty},
    {"std::operator+", run_plus},
    {"std::to_string", run_to_string},
    {"std::operator<< std::basic_ostream::operator<<", run_print},
    {"std::basic_stringstream::basic_stringstream std::basic_ostringstream::basic_ostringstream",
     run_string_stream},
    {"std::basic_stringstream::str std::basic_ostringstream::str", run_str},
    {"std::basic_ifstream::basic_ifstream std::basic_ifstream::open std::basic_fstream::basic_fstream "
     "std::basic_fstream::open",
     run_open},
    {"std::basic_ifstream::rdbuf std::basic_fstream::rdbuf std::basic_ios::rdbuf std::basic_string::reserve",
     first_argument},
    {"std::getline", run_getline},
    {"std::basic_istream::read", run_read},
    {"std::basic_string:: std::basic_ifstream:: std::basic_fstream:: std::basic_istream:: std::basic_ios::",
     run_other},
    {0},
};
