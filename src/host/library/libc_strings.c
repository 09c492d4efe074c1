// The C library's string functions, and printf's formats.
#include "host/library/builtin.h"

#include "host/interpret/symbols.h"
#include "host/memory/lifetime.h"
#include "host/memory/memory.h"
#include "host/memory/texts.h"

#include <string.h>

static const Text *text_argument(Machine *m, const Invocation *call, uint32_t index)
{
    Value pointer = data_argument(m, call, index);
    touch(m, pointer, number_unknown(), false, call->node);
    return text_at(m, pointer);
}

static Value new_string(Machine *m, const Invocation *call, const Text *text)
{
    Value pointer = pointer_to(allocate(m, number_unknown(), FILL_UNKNOWN, "malloc", call->node), NULL);
    put_text(m, pointer, text, NULL);
    return pointer;
}

static Value run_strlen(Machine *m, const Invocation *call)
{
    return value_of_number(text_length(m, text_argument(m, call, 0)));
}

static Value run_strdup(Machine *m, const Invocation *call)
{
    return new_string(m, call, text_argument(m, call, 0));
}

static const Text *limited_source(Machine *m, const Invocation *call)
{
    const Text *text = text_argument(m, call, 1);
    return call->count > 2 ? text_prefix(m, text, number_argument(m, call, 2)) : text;
}

static Value run_strcpy(Machine *m, const Invocation *call)
{
    Value to = data_argument(m, call, 0);
    put_text(m, to, limited_source(m, call), call->node);
    return to;
}

static Value run_strcat(Machine *m, const Invocation *call)
{
    Value to = data_argument(m, call, 0);
    put_text(m, to, text_join(&m->arena, text_at(m, to), limited_source(m, call)), call->node);
    return to;
}

// Only whether the strings are equal is followed, and one string cannot equal two others.
static Value run_strcmp(Machine *m, const Invocation *call)
{
    const char *a = text_known(&m->arena, text_argument(m, call, 0)),
               *b = text_known(&m->arena, text_argument(m, call, 1));
    if (a && b)
        return value_of_int(strcmp(a, b));
    Number first = text_identity(m, passed(call, 0));
    return value_of_number(number_sub(first, text_identity(m, passed(call, 1))));
}

// The values behind a format: the call's own, or those of a va_list.
typedef struct {
    const Invocation *call;
    uint32_t index;
    bool is_list;
    Value cursor;
} Values;

static Value next_value(Values *values)
{
    if (!values->is_list)
        return passed(values->call, values->index++);
    Value value = peek(values->cursor);
    values->cursor = pointer_at(values->cursor, POINTER_SIZE);
    return value;
}

// `*format` is at a `%`, and moves past the conversion.
static const Text *convert_one(Machine *m, const char **format, Values *values)
{
    const char *modifiers = *format + 1;
    size_t decorations = strspn(modifiers, "-+ #0123456789.*");
    const char *conversion = modifiers + decorations + strspn(modifiers + decorations, "hljztL");
    *format = conversion + (*conversion != 0);
    if (*conversion == '%')
        return text_of_bytes(&m->arena, conversion, 1);
    for (size_t i = 0; i < decorations; i++)
        if (modifiers[i] == '*')
            next_value(values);
    Value value = next_value(values);
    if (decorations || !*conversion)
        return NULL;
    return *conversion == 's'           ? text_at(m, value)
           : strchr("diu", *conversion) ? text_of_integer(m, value)
                                        : NULL;
}

static const Text *formatted(Machine *m, const Invocation *call, uint32_t index)
{
    const Text *pattern = text_argument(m, call, index), *text = text_of_bytes(&m->arena, "", 0);
    const char *format = text_known(&m->arena, pattern);
    const IrNode *literal = format && pattern->count == 1 ? pattern->pieces[0].literal : NULL;
    if (!format)
        return NULL;
    if (literal && pattern->pieces[0].length == strlen(pattern->pieces[0].bytes))
        format = pattern->pieces[0].bytes;
    else
        literal = NULL;
    Values values = {call, index + 1, call->name[0] == 'v'};
    if (values.is_list)
        values.cursor = load(m, as_pointer(passed(call, index + 1)), &address_type, NULL);
    while (*format && text) {
        size_t plain = strcspn(format, "%");
        const Text *part = plain ? text_of_piece(&m->arena, (TextPiece){PIECE_BYTES, format, plain, literal})
                                 : convert_one(m, &format, &values);
        format += plain;
        text = text_join(&m->arena, text, part);
    }
    return text;
}

static Value print_into(Machine *m, const Invocation *call, uint32_t format)
{
    const Text *text = formatted(m, call, format);
    put_text(m, data_argument(m, call, 0), text, call->node);
    return value_of_number(text_length(m, text));
}

static Value run_sprintf(Machine *m, const Invocation *call)
{
    return print_into(m, call, 1);
}

static Value run_snprintf(Machine *m, const Invocation *call)
{
    return print_into(m, call, 2);
}

static Value run_strconcat(Machine *m, const Invocation *call)
{
    const Text *text = text_argument(m, call, 0), *slash = text_of_bytes(&m->arena, "/", 1);
    for (uint32_t i = 1; i + 1 < call->count; i++)
        text = text_join(&m->arena, is_named(call, "g_strconcat") ? text : text_join(&m->arena, text, slash),
                         text_argument(m, call, i));
    return new_string(m, call, text);
}

// A GString begins with the pointer to its characters.
static Value run_string_new(Machine *m, const Invocation *call)
{
    Value string = pointer_to(allocate(m, number_unknown(), FILL_UNKNOWN, "malloc", call->node), NULL);
    const Text *text =
        passed(call, 0).kind == VALUE_INT ? text_of_bytes(&m->arena, "", 0) : text_argument(m, call, 0);
    store(m, string, pointer_type(m), new_string(m, call, text), NULL);
    return string;
}

static Value run_string_append(Machine *m, const Invocation *call)
{
    Value characters = load(m, passed(call, 0), pointer_type(m), NULL);
    const Text *more =
        g_str_has_suffix(call->name, "printf") ? formatted(m, call, 1) : text_argument(m, call, 1);
    put_text(m, characters,
             strstr(call->name, "append") ? text_join(&m->arena, text_at(m, characters), more) : more,
             call->node);
    return passed(call, 0);
}

static Value run_string_free(Machine *m, const Invocation *call)
{
    return load(m, passed(call, 0), pointer_type(m), NULL);
}

static Value run_asprintf(Machine *m, const Invocation *call)
{
    const Text *text = formatted(m, call, 1);
    store(m, argument(m, call, 0), pointer_type(m), new_string(m, call, text), call->node);
    return value_of_number(text_length(m, text));
}

static Value run_strdup_printf(Machine *m, const Invocation *call)
{
    return new_string(m, call, formatted(m, call, 0));
}

const BuiltinRow string_builtins[] = {
    {"strlen", run_strlen},
    {"strdup _strdup g_strdup", run_strdup},
    {"strcpy strncpy strlcpy", run_strcpy},
    {"strcat strncat strlcat", run_strcat},
    {"strcmp", run_strcmp},
    {"sprintf vsprintf", run_sprintf},
    {"snprintf vsnprintf _snprintf g_snprintf", run_snprintf},
    {"asprintf vasprintf", run_asprintf},
    {"g_strconcat g_build_filename", run_strconcat},
    {"g_string_new g_string_sized_new", run_string_new},
    {"g_string_append g_string_append_len_inline g_string_append_printf g_string_assign g_string_printf",
     run_string_append},
    {"g_string_free g_string_free_and_steal", run_string_free},
    {"g_strdup_printf", run_strdup_printf},
    {0},
};
