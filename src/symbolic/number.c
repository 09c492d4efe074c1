// Sums are kept in one order and shared, so two formulas are equal where their pointers are.
#include "symbolic/number.h"

#include <stdlib.h>
#include <string.h>

struct NumberPool {
    Arena arena;
    GHashTable *sums, *atoms; // sets
    uint32_t atom_count;
};

// A number being built, with its terms in order and like ones merged.
typedef struct {
    NumberPool *pool;
    int64_t constant;
    uint32_t count;
    bool is_lost;
    Term terms[NUMBER_MAX_TERMS];
} Builder;

const Sum number_unknown_sum;

static guint hash_sum(const void *key)
{
    const Sum *sum = key;
    uint64_t hash = 0;
    for (uint32_t i = 0; i < sum->count; i++) {
        hash = hash * 31 + (uint64_t)sum->terms[i].coefficient;
        for (int f = 0; f < NUMBER_MAX_FACTORS && sum->terms[i].factors[f]; f++)
            hash = hash * 1000003 + sum->terms[i].factors[f]->id;
    }
    return (guint)(hash ^ hash >> 32);
}

static gboolean sums_equal(const void *first, const void *second)
{
    const Sum *a = first, *b = second;
    return a->count == b->count && memcmp(a->terms, b->terms, a->count * sizeof(Term)) == 0;
}

static guint hash_atom(const void *key)
{
    const Atom *atom = key;
    return g_direct_hash(atom->left.sum) * 31 + g_direct_hash(atom->right.sum) +
           g_direct_hash(atom->condition.sum) * 7 + (guint)atom->left.constant * 127 +
           (guint)atom->right.constant + atom->kind;
}

static gboolean atoms_equal(const void *first, const void *second)
{
    const Atom *a = first, *b = second;
    return a->kind == b->kind && number_equal(a->left, b->left) && number_equal(a->right, b->right) &&
           number_equal(a->condition, b->condition);
}

NumberPool *number_pool_new(void)
{
    NumberPool *pool = g_new0(NumberPool, 1);
    pool->sums = g_hash_table_new(hash_sum, sums_equal);
    pool->atoms = g_hash_table_new(hash_atom, atoms_equal);
    return pool;
}

void number_pool_free(NumberPool *pool)
{
    g_hash_table_unref(pool->sums);
    g_hash_table_unref(pool->atoms);
    arena_clear(&pool->arena);
    g_free(pool);
}

static int compare_factors(const Term *a, const Term *b)
{
    for (int f = 0; f < NUMBER_MAX_FACTORS; f++) {
        uint32_t left = a->factors[f] ? a->factors[f]->id : 0, right = b->factors[f] ? b->factors[f]->id : 0;
        if (left != right)
            return left < right ? -1 : 1;
    }
    return 0;
}

static void add_term(Builder *builder, Term term)
{
    if (!term.factors[0]) {
        builder->is_lost |= __builtin_add_overflow(builder->constant, term.coefficient, &builder->constant);
        return;
    }
    uint32_t at = 0;
    while (at < builder->count && compare_factors(&builder->terms[at], &term) < 0)
        at++;
    Term *slot = &builder->terms[at];
    if (at < builder->count && compare_factors(slot, &term) == 0) {
        builder->is_lost |= __builtin_add_overflow(slot->coefficient, term.coefficient, &slot->coefficient);
        if (slot->coefficient == 0)
            memmove(slot, slot + 1, (--builder->count - at) * sizeof term);
    } else if (builder->count == NUMBER_MAX_TERMS) {
        builder->is_lost = true;
    } else if (term.coefficient != 0) {
        memmove(slot + 1, slot, (builder->count++ - at) * sizeof term);
        *slot = term;
    }
}

static bool is_lone_atom(const Term *term)
{
    return term->coefficient == 1 && !term->factors[1];
}

static Number finish(const Builder *builder)
{
    if (builder->is_lost)
        return number_unknown();
    if (builder->count == 0)
        return number_of(builder->constant);
    if (builder->count == 1 && is_lone_atom(&builder->terms[0]))
        return (Number){builder->constant, builder->terms[0].factors[0]->alone};

    union {
        Sum sum;
        char bytes[sizeof(Sum) + sizeof builder->terms];
    } key;
    key.sum = (Sum){builder->pool, builder->count};
    memcpy(key.bytes + sizeof(Sum), builder->terms, builder->count * sizeof(Term));
    Sum *sum = g_hash_table_lookup(builder->pool->sums, &key);
    if (!sum) {
        sum = arena_copy(&builder->pool->arena, &key, sizeof(Sum) + builder->count * sizeof(Term));
        g_hash_table_add(builder->pool->sums, sum);
    }
    return (Number){builder->constant, sum};
}

static void start(Builder *builder, Number a, Number b)
{
    builder->pool = a.sum ? a.sum->pool : b.sum ? b.sum->pool : NULL;
    builder->constant = 0;
    builder->count = 0;
    builder->is_lost = number_is_unknown(a) || number_is_unknown(b);
}

// The constant counts as the last term, with no factors.
static uint32_t term_count(Number number)
{
    return (number.sum ? number.sum->count : 0) + (number.constant != 0);
}

static Term term_at(Number number, uint32_t index)
{
    return number.sum && index < number.sum->count ? number.sum->terms[index] : (Term){number.constant};
}

// Most atoms are never part of a longer sum, so their own stays out of the pool's set.
static Atom *atom_new(NumberPool *pool, Atom description)
{
    Atom *atom = arena_alloc(&pool->arena, sizeof(Atom) + sizeof(Sum) + sizeof(Term));
    Sum *alone = (Sum *)(atom + 1);
    *atom = description;
    atom->id = ++pool->atom_count;
    atom->alone = alone;
    alone->pool = pool;
    alone->count = 1;
    alone->terms[0] = (Term){1, {atom}};
    return atom;
}

Number number_symbol(NumberPool *pool, Atom description)
{
    description.size = 1;
    return number_of_atom(atom_new(pool, description));
}

static Number operation_in(NumberPool *pool, AtomKind kind, Number left, Number right, Number condition)
{
    if (number_is_unknown(left) || number_is_unknown(right) || number_is_unknown(condition))
        return number_unknown();
    Atom key = {kind, .left = left, .right = right, .condition = condition};
    Atom *atom = g_hash_table_lookup(pool->atoms, &key);
    if (atom)
        return number_of_atom(atom);
    uint32_t size = 1 + number_size(left) + number_size(right) + number_size(condition);
    if (size > ATOM_MAX_SIZE)
        return number_unknown();
    key.size = size;
    key.freedom = MAX(MAX(number_freedom(left), number_freedom(right)), number_freedom(condition));
    key.freedom = kind == ATOM_RATIO ? FREEDOM_GUESS : key.freedom;
    key.interval = operation_interval(&key, NULL);
    atom = atom_new(pool, key);
    g_hash_table_add(pool->atoms, atom);
    return number_of_atom(atom);
}

Number number_operation(AtomKind kind, Number left, Number right, Number condition)
{
    return operation_in((left.sum    ? left
                         : right.sum ? right
                                     : condition)
                            .sum->pool,
                        kind, left, right, condition);
}

Number number_ratio(NumberPool *pool, Number a, Number b)
{
    return number_multiple_of(a, b) ? number_div(a, b) : operation_in(pool, ATOM_RATIO, a, b, number_of(0));
}

Freedom number_freedom(Number number)
{
    Freedom freedom = number_is_unknown(number) ? FREEDOM_GUESS : FREEDOM_INPUT;
    FOR_EACH_FACTOR (atom, number)
        freedom = MAX(freedom, (*atom)->freedom);
    return freedom;
}

uint32_t number_size(Number number)
{
    uint32_t size = 0;
    FOR_EACH_FACTOR (atom, number)
        size += (*atom)->size;
    return size;
}

Number number_primitive(Number formula, int64_t *scale)
{
    const Sum *sum = formula.sum;
    *scale = 0;
    for (uint32_t i = 0; i < sum->count; i++)
        for (int64_t other = sum->terms[i].coefficient; other;) {
            int64_t rest = other == -1 ? 0 : *scale % other;
            *scale = other;
            other = rest;
        }
    *scale = *scale == INT64_MIN ? 1 : sum->terms[0].coefficient < 0 ? -llabs(*scale) : llabs(*scale);
    return *scale == 1 ? (Number){0, sum} : number_div((Number){0, sum}, number_of(*scale));
}

const Atom *number_atom(Number number)
{
    if (!number.sum || number.constant != 0 || number.sum->count != 1)
        return NULL;
    const Term *term = &number.sum->terms[0];
    return is_lone_atom(term) ? term->factors[0] : NULL;
}

Number number_add(Number a, Number b)
{
    if (number_is_unknown(a) || number_is_unknown(b))
        return number_unknown();
    // Constants wrap, as the unsigned sizes that they mostly are do.
    if (!a.sum || !b.sum)
        return (Number){(int64_t)((uint64_t)a.constant + (uint64_t)b.constant), a.sum ? a.sum : b.sum};
    Builder builder;
    start(&builder, a, b);
    for (uint32_t i = 0; i < term_count(a); i++)
        add_term(&builder, term_at(a, i));
    for (uint32_t i = 0; i < term_count(b); i++)
        add_term(&builder, term_at(b, i));
    return finish(&builder);
}

Number number_sub(Number a, Number b)
{
    return number_add(a, number_mul(b, number_of(-1)));
}

static bool multiply_terms(Term a, Term b, Term *product)
{
    *product = (Term){0};
    int i = 0, j = 0;
    for (int f = 0;; f++) {
        const Atom *left = i < NUMBER_MAX_FACTORS ? a.factors[i] : NULL;
        const Atom *right = j < NUMBER_MAX_FACTORS ? b.factors[j] : NULL;
        if (!left && !right)
            return !__builtin_mul_overflow(a.coefficient, b.coefficient, &product->coefficient);
        if (f == NUMBER_MAX_FACTORS)
            return false;
        product->factors[f] = !right || (left && left->id <= right->id) ? a.factors[i++] : b.factors[j++];
    }
}

Number number_mul(Number a, Number b)
{
    if (!a.sum && !b.sum)
        return number_of((int64_t)((uint64_t)a.constant * (uint64_t)b.constant));
    if (number_is(b, 1))
        return a;
    Builder builder;
    start(&builder, a, b);
    for (uint32_t i = 0; i < term_count(a); i++)
        for (uint32_t j = 0; j < term_count(b); j++) {
            Term product;
            builder.is_lost |= !multiply_terms(term_at(a, i), term_at(b, j), &product);
            add_term(&builder, product);
        }
    return finish(&builder);
}

static bool divide_terms(Term a, Term b, Term *quotient)
{
    if (a.coefficient == INT64_MIN || a.coefficient % b.coefficient != 0)
        return false;
    *quotient = (Term){a.coefficient / b.coefficient};
    int taken = 0, kept = 0;
    for (int f = 0; f < NUMBER_MAX_FACTORS && a.factors[f]; f++) {
        if (taken < NUMBER_MAX_FACTORS && a.factors[f] == b.factors[taken])
            taken++;
        else
            quotient->factors[kept++] = a.factors[f];
    }
    return taken == NUMBER_MAX_FACTORS || !b.factors[taken];
}

// Unknown unless b goes into every term of a.
static Number exact_quotient(Number a, Number b)
{
    if (number_equal(a, b) && !number_is(b, 0))
        return number_of(1);
    Builder builder;
    start(&builder, a, b);
    builder.is_lost |= term_count(b) != 1;
    for (uint32_t i = 0; i < term_count(a) && !builder.is_lost; i++) {
        Term quotient;
        if (divide_terms(term_at(a, i), term_at(b, 0), &quotient))
            add_term(&builder, quotient);
        else
            builder.is_lost = true;
    }
    return finish(&builder);
}

static Number division(AtomKind kind, Number a, Number b)
{
    if (number_is_unknown(a) || number_is_unknown(b) || number_is(b, 0))
        return number_unknown();
    if (!a.sum && !b.sum) {
        if (a.constant == INT64_MIN)
            return number_unknown();
        return number_of(kind == ATOM_QUOTIENT ? a.constant / b.constant : a.constant % b.constant);
    }
    Number exact = exact_quotient(a, b);
    if (!number_is_unknown(exact))
        return kind == ATOM_QUOTIENT ? exact : number_of(0);
    return number_operation(kind, a, b, number_of(0));
}

Number number_div(Number a, Number b)
{
    return division(ATOM_QUOTIENT, a, b);
}

Number number_mod(Number a, Number b)
{
    return division(ATOM_REMAINDER, a, b);
}

bool number_divides(Number step, Number number)
{
    return !number_is_unknown(exact_quotient(number, step));
}
