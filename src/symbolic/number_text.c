// Numbers as a person would write them.
#include "symbolic/number.h"

#include <inttypes.h>

// Nobody is helped by a longer formula.
enum { LONGEST_TEXT = 100 };

static bool append_number(GString *text, Number number);

static void append_magnitude(GString *text, int64_t constant)
{
    size_t start = text->len;
    g_string_append_printf(text, "%" PRIu64, constant < 0 ? -(uint64_t)constant : (uint64_t)constant);
    for (size_t end = text->len; end > start + 3; end -= 3)
        g_string_insert_c(text, (gssize)end - 3, ',');
}

static bool append_operand(GString *text, Number number)
{
    bool is_simple = !number.sum || number_atom(number);
    g_string_append(text, is_simple ? "" : "(");
    bool is_named = append_number(text, number);
    g_string_append(text, is_simple ? "" : ")");
    return is_named;
}

static bool append_atom(GString *text, const Atom *atom, bool stands_alone)
{
    if (atom->kind != ATOM_QUOTIENT && atom->kind != ATOM_REMAINDER) {
        g_string_append(text, atom->name ? atom->name : "");
        return atom->name;
    }
    g_string_append(text, stands_alone ? "" : "(");
    bool is_named = append_operand(text, atom->left);
    g_string_append(text, atom->kind == ATOM_QUOTIENT ? " / " : " % ");
    is_named = is_named && append_operand(text, atom->right);
    g_string_append(text, stands_alone ? "" : ")");
    return is_named;
}

static bool append_term(GString *text, const Term *term, bool is_first)
{
    if (term->coefficient < 0)
        g_string_append(text, is_first ? "-" : " - ");
    else if (!is_first)
        g_string_append(text, " + ");

    bool has_coefficient = !term->factors[0] || (term->coefficient != 1 && term->coefficient != -1);
    if (has_coefficient)
        append_magnitude(text, term->coefficient);
    for (int f = 0; f < NUMBER_MAX_FACTORS && term->factors[f]; f++) {
        g_string_append(text, f > 0 || has_coefficient ? " * " : "");
        if (!append_atom(text, term->factors[f], !has_coefficient && !term->factors[1]))
            return false;
    }
    return true;
}

static bool append_number(GString *text, Number number)
{
    if (number_is_unknown(number) || text->len > LONGEST_TEXT)
        return false;
    for (uint32_t i = 0; number.sum && i < number.sum->count; i++)
        if (!append_term(text, &number.sum->terms[i], i == 0))
            return false;
    return (number.sum && number.constant == 0) || append_term(text, &(Term){number.constant}, !number.sum);
}

const char *number_text(Arena *arena, Number number)
{
    g_autoptr(GString) text = g_string_new(NULL);
    return append_number(text, number) ? arena_strndup(arena, text->str, text->len) : NULL;
}
