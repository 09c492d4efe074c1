// Walks over the atoms of a formula, and builds it again with other numbers for its symbols.
#include "symbolic/logic.h"

static Number substitute_atom(const Atom *atom, const Substitution *substitution)
{
    if (atom->kind == ATOM_SYMBOL)
        return substitution->value_of(substitution, atom);
    Number a = number_substitute(atom->left, substitution), b = number_substitute(atom->right, substitution);
    switch (atom->kind) {
    case ATOM_QUOTIENT:
        return number_div(a, b);
    case ATOM_REMAINDER:
        return number_mod(a, b);
    case ATOM_RATIO:
        return number_unknown();
    case ATOM_NEGATIVE:
        return number_less(a, number_of(0));
    case ATOM_ZERO:
        return number_not(a);
    case ATOM_BOTH:
        return number_and(a, b);
    case ATOM_CHOICE:
        return number_choice(number_substitute(atom->condition, substitution), a, b);
    case ATOM_POWER:
        return number_power_of_two(a);
    default:
        return number_bits(atom->kind, a, b);
    }
}

// Unknown where constants overflow, which plain arithmetic on them lets wrap.
Number number_substitute(Number number, const Substitution *substitution)
{
    if (number_is_unknown(number))
        return number;
    Number total = number_of(number.constant);
    int64_t unused;
    for (uint32_t i = 0; number.sum && i < number.sum->count; i++) {
        const Term *term = &number.sum->terms[i];
        Number product = number_of(term->coefficient);
        for (int f = 0; f < NUMBER_MAX_FACTORS && term->factors[f]; f++) {
            Number factor = substitute_atom(term->factors[f], substitution);
            if (__builtin_mul_overflow(product.constant, factor.constant, &unused))
                return number_unknown();
            product = number_mul(factor, product);
        }
        if (__builtin_add_overflow(total.constant, product.constant, &unused))
            return number_unknown();
        total = number_add(total, product);
    }
    return total;
}

void number_visit(Number number, void (*visit)(const Atom *atom, void *data), void *data)
{
    FOR_EACH_FACTOR (factor, number) {
        const Atom *atom = *factor;
        if (atom->kind != ATOM_SYMBOL) {
            number_visit(atom->condition, visit, data);
            number_visit(atom->left, visit, data);
            number_visit(atom->right, visit, data);
        }
        visit(atom, data);
    }
}

static bool has_symbol(Number number, const Atom *symbol)
{
    FOR_EACH_FACTOR (factor, number)
        if (*factor == symbol || has_symbol((*factor)->left, symbol) ||
            has_symbol((*factor)->right, symbol) || has_symbol((*factor)->condition, symbol))
            return true;
    return false;
}

bool numbers_share_symbol(Number a, Number b)
{
    FOR_EACH_FACTOR (factor, a) {
        const Atom *atom = *factor;
        if (atom->kind == ATOM_SYMBOL
                ? has_symbol(b, atom)
                : numbers_share_symbol(atom->left, b) || numbers_share_symbol(atom->right, b) ||
                      numbers_share_symbol(atom->condition, b))
            return true;
    }
    return false;
}
