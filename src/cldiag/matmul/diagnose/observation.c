// Words what the trials and the experiments saw.
#include "cldiag/matmul/diagnose/observation.h"

#include <math.h>

enum { QUOTE_LENGTH = 100 };

static const char *join(Arena *arena, const char *text, const char *separator, const char *more)
{
    return text ? arena_printf(arena, "%s%s%s", text, separator, more) : more;
}

static const char *observe_errors(Arena *arena, const Sample *sample)
{
    const Errors *errors = &sample->outcome.errors;
    size_t count = shape_elements(sample->trial.shape, MATRIX_C);
    const char *first =
        errors->wrong == errors->unwritten
            ? arena_printf(arena, "C[%d][%d] is never written", errors->row, errors->column)
            : arena_printf(arena, "C[%d][%d] is %.10g instead of %.10g", errors->row, errors->column,
                           isnan(errors->got) ? NAN : errors->got, errors->expected);
    return count == 1 ? first
                      : arena_printf(arena, "%zu of %zu elements wrong; %s", errors->wrong, count, first);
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
            text = join(arena, text, "; ", arena_printf(arena, "Oclgrind finds %s", flaw_text(flaw)));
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

static const char *pitch_text(Arena *arena, Shape shape, Dim own, Indexing indexing)
{
    const int pitch = indexing.pitch;
    const char *text = indexing.rounded ? arena_printf(arena, "%c rounded up (%d for %d)", dim_letter(own),
                                                       pitch, shape.size[own])
                                        : NULL;
    for (Dim dim = 0; dim < DIM_COUNT; dim++)
        if (shape.size[dim] == pitch)
            text = join(arena, text, " or ", arena_printf(arena, "%c", dim_letter(dim)));
    return text;
}

const char *observe_layout(Arena *arena, const Evidence *evidence, bool column_major)
{
    const char *text = NULL;
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++) {
        Indexing indexing = evidence->layout.matrices[matrix];
        Dim own = column_major != indexing.transposed ? matrix_rows(matrix) : matrix_columns(matrix);
        const char *how = indexing.transposed ? "with rows and columns exchanged" : NULL;
        if (indexing.pitch)
            how = join(arena, how, " and ",
                       arena_printf(arena, "with a pitch of %s instead of %c",
                                    pitch_text(arena, evidence->misindexed->trial.shape, own, indexing),
                                    dim_letter(own)));
        if (how)
            text = join(arena, text, ", and ",
                        arena_printf(arena, "%c is indexed %s", matrix_letter(matrix), how));
    }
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
    const char *text = arena_printf(arena, "Oclgrind finds %s", flaw_text(flaw));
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
        LIST_PUSH(arena, lines, arena_printf(arena, "%s: %s", shape_text(sample->trial.shape).text, text));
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
                         shape_elements(evidence->unwritten->trial.shape, MATRIX_C)));
    if (evidence->misplaced_terms)
        add(arena, &lines, evidence->misplaced_terms,
            arena_printf(arena, "in every wrong element, %s", observe_terms(arena, evidence)));
    if (evidence->misindexed)
        add(arena, &lines, evidence->misindexed,
            arena_printf(arena, "the wrong elements are what results if %s",
                         observe_layout(arena, evidence, spec->column_major)));
    if (evidence->depends_on_values)
        add(arena, &lines, evidence->depends_on_values, observe_values(arena, evidence));
    for (Flaw flaw = 0; flaw < FLAW_COUNT; flaw++)
        if (evidence->flawed[flaw])
            add(arena, &lines, evidence->flawed[flaw], observe_flaw(arena, evidence, flaw, spec->source));
    return lines;
}
