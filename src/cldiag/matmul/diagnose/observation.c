// Words what the trials and the experiments saw.
#include "cldiag/matmul/diagnose/observation.h"

#include <math.h>

enum { QUOTE_LENGTH = 100 };

static const char *join(Arena *arena, const char *text, const char *separator, const char *more)
{
    return text ? arena_printf(arena, "%s%s%s", text, separator, more) : more;
}

const char *lines_join(Arena *arena, const Lines *lines, const char *separator)
{
    const char *text = NULL;
    for (uint32_t i = 0; i < lines->count; i++)
        text = join(arena, text, separator, lines->items[i]);
    return text;
}

const char *observe_trial(Arena *arena, const Trial *trial, const char *note)
{
    const char *values = NULL;
    for (Param param = 0; param < PARAM_COUNT; param++)
        if (trial->form.change[param])
            values = join(arena, values, ", ",
                          arena_printf(arena, "%s = %.10g", param_name(param),
                                       form_value(&trial->form, trial->shape, param)));
    return arena_printf(arena, "%s%s%s%s", shape_text(trial->shape).text, note, values ? " with " : "",
                        values ? values : "");
}

const char *observe_plain_value(Arena *arena, const Form *form, Param param)
{
    const Param kind = param_kind(param);
    const Matrix matrix = param - kind;
    if (kind != PARAM_LD && kind != PARAM_STRIDE)
        return kind == PARAM_BATCH || kind == PARAM_ALPHA ? "1" : "0";
    const Dim width = form_width(form, matrix),
              lines = width == matrix_rows(matrix) ? matrix_columns(matrix) : matrix_rows(matrix);
    if (kind == PARAM_LD)
        return arena_printf(arena, "%c", dim_letter(width));
    return form->change[PARAM_LD + matrix]
               ? arena_printf(arena, "%c*%s", dim_letter(lines), param_name(PARAM_LD + matrix))
               : arena_printf(arena, "%c*%c", dim_letter(matrix_rows(matrix)),
                              dim_letter(matrix_columns(matrix)));
}

static const char *observe_errors(Arena *arena, const Sample *sample)
{
    const Errors *errors = &sample->outcome.errors;
    const int batch = form_batch(&sample->trial.form), rows = sample->trial.shape.m;
    const size_t count = shape_elements(sample->trial.shape, MATRIX_C) * batch;
    const char *element =
        arena_printf(arena, "C%s[%d][%d]", batch > 1 ? arena_printf(arena, "[%d]", errors->row / rows) : "",
                     errors->row % rows, errors->column);
    const char *first = errors->wrong == errors->unwritten
                            ? arena_printf(arena, "%s is never written", element)
                            : arena_printf(arena, "%s is %.10g instead of %.10g", element,
                                           isnan(errors->got) ? NAN : errors->got, errors->expected);
    return count == 1 ? first
                      : arena_printf(arena, "%zu of %zu elements wrong; %s", errors->wrong, count, first);
}

static const char *finding_text(Arena *arena, const Sample *sample, Flaw flaw)
{
    static const char *const texts[FLAW_COUNT] = {
        [FLAW_DIVERGENCE] = "a barrier that not every work-item reaches",
        [FLAW_LOCAL_RACE] = "a data race in local memory",
        [FLAW_GLOBAL_RACE] = "a data race in global memory",
        [FLAW_MISALIGNED] = "a misaligned access",
        [FLAW_READ_OUTSIDE] = "a read outside a buffer",
        [FLAW_WRITE_OUTSIDE] = "a write outside a buffer",
        [FLAW_LOCAL_OUTSIDE] = "an access outside a local array",
        [FLAW_PRIVATE_OUTSIDE] = "an access outside a private array",
        [FLAW_UNINITIALIZED] = "a result that depends on uninitialized memory",
    };
    return arena_printf(arena, "%s finds %s",
                        sample->outcome.inspection.by_sanitizer ? "the sanitizer" : "Oclgrind", texts[flaw]);
}

const char *observe_sample(Arena *arena, const Sample *sample)
{
    const Outcome *outcome = &sample->outcome;
    if (outcome->ending != ENDING_FINISHED)
        return outcome->why;
    const char *text = outcome->errors.wrong ? observe_errors(arena, sample) : NULL;
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++) {
        if (outcome->damage.outside[matrix])
            text =
                join(arena, text, "; ", arena_printf(arena, "it writes outside %c", matrix_letter(matrix)));
        if (outcome->damage.changed[matrix])
            text = join(arena, text, "; ", arena_printf(arena, "it changes %c", matrix_letter(matrix)));
    }
    for (Flaw flaw = 0; flaw < FLAW_COUNT; flaw++)
        if (outcome->inspection.flaws & 1U << flaw)
            text = join(arena, text, "; ", finding_text(arena, sample, flaw));
    return text;
}

const char *observe_terms(Arena *arena, const Evidence *evidence)
{
    const TermFault fault = evidence->terms;
    const int k = evidence->misplaced_terms->trial.shape.k;
    const bool one = fault.end - fault.first == 1;
    const char *which = one ? arena_printf(arena, "%d", fault.first)
                            : arena_printf(arena, "%d to %d", fault.first, fault.end - 1);
    const char *fate = fault.extra < 0    ? "missing"
                       : fault.extra == 1 ? "added twice"
                                          : arena_printf(arena, "added %d times", fault.extra + 1);
    if (fault.period < k)
        return arena_printf(arena, "the terms with k %% %d = %s are %s", fault.period, which, fate);
    return arena_printf(arena, "the term%s k = %s %s %s", one ? "" : "s", which, one ? "is" : "are", fate);
}

// Every name that the wrong value has at this shape.
static const char *wrong_value_text(Arena *arena, const Trial *trial, Indexing indexing, Param param)
{
    const Shape shape = trial->shape;
    if (indexing.source != MATRIX_COUNT)
        return param_name(param_kind(param) + indexing.source);
    const char *text = indexing.value ? NULL : "0";
    if (indexing.rounded && indexing.value != indexing.storage.width)
        text = arena_printf(arena, "%s rounded up (%zu for %zu)",
                            observe_plain_value(arena, &trial->form, param), indexing.value,
                            indexing.storage.width);
    for (int i = 0; i < DIM_COUNT; i++)
        if (indexing.field == PARAM_LD && (size_t)shape.size[i] == indexing.value)
            text = join(arena, text, " or ", arena_printf(arena, "%c", dim_letter(i)));
        else if (indexing.field == PARAM_STRIDE && shape_elements(shape, i) == indexing.value)
            text =
                join(arena, text, " or ",
                     arena_printf(arena, "%c*%c", dim_letter(matrix_rows(i)), dim_letter(matrix_columns(i))));
    return text;
}

const char *observe_layout(Arena *arena, const Evidence *evidence, const KernelSpec *spec)
{
    static const char *const fields[] = {
        [PARAM_LD] = "a pitch", [PARAM_OFFSET] = "an offset", [PARAM_STRIDE] = "a batch stride"};
    const char *text = NULL;
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++) {
        const Indexing indexing = evidence->layout.matrices[matrix];
        const Param param = indexing.field + matrix;
        Trial trial = evidence->misindexed->trial;
        trial.form.by_columns ^= (unsigned)indexing.transposed << matrix;
        const char *how = indexing.transposed ? "with rows and columns exchanged" : NULL;
        // A kernel that ignores a flag still takes the leading dimension that goes with it.
        if (indexing.field &&
            !(spec_varies(spec, param) &&
              indexing.value == (size_t)form_value(&evidence->misindexed->trial.form, trial.shape, param)))
            how =
                join(arena, how, " and ",
                     arena_printf(arena, "with %s of %s instead of %s", fields[indexing.field],
                                  wrong_value_text(arena, &trial, indexing, param),
                                  spec_varies(spec, param) ? param_name(param)
                                                           : observe_plain_value(arena, &trial.form, param)));
        if (how)
            text = join(arena, text, ", and ",
                        arena_printf(arena, "%c is indexed %s", matrix_letter(matrix), how));
    }
    return text;
}

// The factor as it is made of alpha and beta, with a '*' after it; nothing for 1.
static const char *factor_text(Arena *arena, const Trial *trial, double factor)
{
    enum { MAX_POWER = 16 };
    const double alpha = form_value(&trial->form, trial->shape, PARAM_ALPHA),
                 beta = form_value(&trial->form, trial->shape, PARAM_BETA);
    for (int a = 0; a <= MAX_POWER && factor; a++)
        for (int b = 0; b <= MAX_POWER; b++)
            if (factor == pow(alpha, a) * pow(beta, b))
                return arena_printf(arena, "%s%s",
                                    a > 1 ? arena_printf(arena, "alpha^%d*", a)
                                    : a   ? "alpha*"
                                          : "",
                                    b > 1 ? arena_printf(arena, "beta^%d*", b)
                                    : b   ? "beta*"
                                          : "");
    return arena_printf(arena, "%g*", factor);
}

const char *observe_factors(Arena *arena, const Evidence *evidence)
{
    const Trial *trial = &evidence->misscaled->trial;
    const char *product =
        arena_printf(arena, "%sA*B", factor_text(arena, trial, evidence->factors.of_product));
    return evidence->factors.of_c
               ? arena_printf(arena, "%s + %sC", product, factor_text(arena, trial, evidence->factors.of_c))
               : product;
}

const char *observe_other_layout(Arena *arena, const Evidence *evidence, const KernelSpec *spec)
{
    const char *text = NULL;
    if ((evidence->by_columns ^ spec->form.by_columns) == ALL_MATRICES &&
        evidence->by_columns % ALL_MATRICES == 0)
        return evidence->by_columns ? "all three matrices are column-major"
                                    : "all three matrices are row-major";
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++)
        if ((evidence->by_columns ^ spec->form.by_columns) >> matrix & 1)
            text = join(arena, text, " and ",
                        arena_printf(arena, "%c is stored by %s", matrix_letter(matrix),
                                     evidence->by_columns >> matrix & 1 ? "columns" : "rows"));
    return text;
}

const char *observe_place(Arena *arena, const Evidence *evidence, Flaw flaw)
{
    const int *lines = evidence->flawed[flaw] ? evidence->flawed[flaw]->outcome.inspection.lines[flaw] : NULL;
    if (!lines || !lines[0])
        return "";
    return lines[1] && lines[1] != lines[0]
               ? arena_printf(arena, " (lines %d and %d)", MIN(lines[0], lines[1]), MAX(lines[0], lines[1]))
               : arena_printf(arena, " (line %d)", lines[0]);
}

const char *observe_matrices(Arena *arena, const Sample *const samples[MATRIX_COUNT])
{
    const char *text = NULL;
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++)
        if (samples[matrix])
            text = join(arena, text, " and ", arena_printf(arena, "%c", matrix_letter(matrix)));
    return text;
}

static const char *observe_flaw(Arena *arena, const Evidence *evidence, Flaw flaw, const char *source)
{
    const char *text = finding_text(arena, evidence->flawed[flaw], flaw);
    const int *places = evidence->flawed[flaw]->outcome.inspection.lines[flaw];
    g_auto(GStrv) lines = g_strsplit(source, "\n", -1);
    for (int number = 1; lines[number - 1]; number++)
        if (number == places[0] || number == places[1])
            text = arena_printf(arena, "%s\n%4d | %.*s", text, number, QUOTE_LENGTH,
                                g_strstrip(lines[number - 1]));
    return text;
}

static const char *observe_values(Arena *arena, const Evidence *evidence)
{
    static const char *const texts[] = {
        [VALUES_SIGN] = "right on positive numbers, and wrong once some are negative",
        [VALUES_ZERO] = "right on dense matrices, and wrong once some elements are zero",
        [VALUES_FRACTION] = "right on small whole numbers; on fractions, every result is still whole",
        [VALUES_RANGE] = "right on small whole numbers, and far off on numbers of other magnitudes",
    };
    if (evidence->values != VALUES_PRECISION)
        return texts[evidence->values];
    return arena_printf(arena,
                        "right on small whole numbers, and off by up to %.1e of the terms' size on others",
                        evidence->relative_error);
}

static void add(Arena *arena, Lines *lines, const Sample *sample, const char *text)
{
    if (sample)
        LIST_PUSH(arena, lines,
                  arena_printf(arena, "%s: %s", observe_trial(arena, &sample->trial, ""), text));
}

Lines observe_evidence(Arena *arena, const Evidence *evidence, const KernelSpec *spec)
{
    Lines lines = {0};
    const Sample *endings[] = {evidence->refused, evidence->crashed, evidence->hung};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        add(arena, &lines, endings[i], endings[i] ? endings[i]->outcome.why : NULL);
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++) {
        char letter = matrix_letter(matrix);
        add(arena, &lines, evidence->reads_outside[matrix],
            arena_printf(arena, "the result changes with the memory around %c", letter));
        add(arena, &lines, evidence->writes_outside[matrix],
            arena_printf(arena, "the memory around %c is written", letter));
        add(arena, &lines, evidence->changes[matrix], arena_printf(arena, "%c is changed", letter));
    }
    add(arena, &lines, evidence->right_in_simulator, "right under Oclgrind, which reports nothing");
    add(arena, &lines, evidence->varies, "two runs on the same inputs give different results");
    add(arena, &lines, evidence->needs_zeros, "wrong elements come right when C starts as zeros");
    if (evidence->unwritten)
        add(arena, &lines, evidence->unwritten,
            arena_printf(arena, "%zu of the %zu elements of C are never written",
                         evidence->unwritten->outcome.errors.unwritten,
                         shape_elements(evidence->unwritten->trial.shape, MATRIX_C) *
                             form_batch(&evidence->unwritten->trial.form)));
    if (evidence->misplaced_terms)
        add(arena, &lines, evidence->misplaced_terms,
            arena_printf(arena, "in every wrong element, %s", observe_terms(arena, evidence)));
    if (evidence->misindexed)
        add(arena, &lines, evidence->misindexed,
            arena_printf(arena, "the wrong elements are what results if %s",
                         observe_layout(arena, evidence, spec)));
    add(arena, &lines, evidence->carries_sum, "each product of the batch has the one before it added");
    if (evidence->other_layout)
        add(arena, &lines, evidence->other_layout,
            arena_printf(arena, "right, as are the other shapes tried, if %s",
                         observe_other_layout(arena, evidence, spec)));
    if (evidence->misscaled)
        add(arena, &lines, evidence->misscaled,
            arena_printf(arena, "the wrong elements are those of %s", observe_factors(arena, evidence)));
    if (evidence->depends_on_values)
        add(arena, &lines, evidence->depends_on_values, observe_values(arena, evidence));
    for (Flaw flaw = 0; flaw < FLAW_COUNT; flaw++)
        if (evidence->flawed[flaw])
            add(arena, &lines, evidence->flawed[flaw], observe_flaw(arena, evidence, flaw, spec->source));
    return lines;
}
