// Causes in how a kernel finds its matrices, and in how it applies its parameters.
#include "cldiag/matmul/diagnose/cause_rules.h"

// "B[offb + k*ldb + col]", with those parameters that the kernel takes.
static const char *index_text(const Facts *facts, Matrix matrix)
{
    static const char *const counters[DIM_COUNT] = {"row", "k", "col"};
    const KernelSpec *spec = facts->spec;
    const Dim along = form_width(facts->form, matrix),
              line = along == matrix_rows(matrix) ? matrix_columns(matrix) : matrix_rows(matrix);
    const char *steps[2];
    for (int i = 0; i < 2; i++) {
        const Param param = (i ? PARAM_STRIDE : PARAM_LD) + matrix;
        steps[i] = spec_varies(spec, param) ? param_name(param)
                                            : observe_plain_value(facts->arena, facts->form, param);
    }
    const bool is_batch = spec_varies(spec, PARAM_BATCH) && !(spec->form.shared >> matrix & 1);
    return SAY("%c[%s%s%s*%s + %s]", matrix_letter(matrix),
               spec_varies(spec, PARAM_OFFSET + matrix) ? SAY("%s + ", param_name(PARAM_OFFSET + matrix))
                                                        : "",
               is_batch ? SAY("b*%s + ", steps[1]) : "", counters[line], steps[0], counters[along]);
}

static const char *indices_text(const Facts *facts, unsigned matrices)
{
    Lines texts = {0};
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++)
        if (matrices >> matrix & 1)
            LIST_PUSH(facts->arena, &texts, index_text(facts, matrix));
    return lines_join(facts->arena, &texts, " and ");
}

Cause cause_other_layout(const Facts *facts)
{
    if (!facts->evidence->other_layout)
        return NOT_THIS;
    KernelSpec before = *facts->spec, after = before;
    after.form.by_columns = facts->evidence->by_columns;
    const unsigned turned = before.form.by_columns ^ after.form.by_columns;
    const bool loses_flag = before.form.by_columns >> MATRIX_C > after.form.by_columns >> MATRIX_C;
    before.form.by_columns = 0;
    before.given.transposed = false;
    after.given.transposed = facts->spec->form.by_columns % ALL_MATRICES;
    const char *flags = spec_flags(facts->arena, &before, &after);
    return (Cause){"storage-order",
                   SAY("The kernel is right if %s%s, but neither its names nor the options say so.",
                       observe_other_layout(facts->arena, facts->evidence, facts->spec),
                       turned < 1U << MATRIX_C && !facts->spec->form.by_columns ? " (transposed)" : ""),
                   SAY("If that is meant, %s%s%s%s. If not, index with %s.",
                       loses_flag ? "leave out --column-major" : "", loses_flag && *flags ? " and " : "",
                       *flags ? "add" : "", flags, indices_text(facts, turned))};
}

// Where the pitch also equals another dimension, the condition tells which it is.
static bool has_rounded_pitch(const Facts *facts)
{
    bool rounded = false;
    for (Matrix matrix = 0; facts->evidence->misindexed && matrix < MATRIX_COUNT; matrix++) {
        const Indexing indexing = facts->evidence->layout.matrices[matrix];
        rounded |= indexing.rounded && indexing.value != indexing.storage.width;
    }
    return rounded && !condition_find(facts->condition, ATOM_EQUAL);
}

Cause cause_padded_pitch(const Facts *facts)
{
    if (!has_rounded_pitch(facts))
        return NOT_THIS;
    return (Cause){"padded-pitch",
                   SAY("%s, as happens when the pitch is taken from get_global_size().",
                       observe_layout(facts->arena, facts->evidence, facts->spec)),
                   "Pass the true width as an argument, and index with that."};
}

Cause cause_wrong_index(const Facts *facts)
{
    if (!facts->evidence->misindexed || has_rounded_pitch(facts))
        return NOT_THIS;
    unsigned wrong = 0;
    const char *text = observe_layout(facts->arena, facts->evidence, facts->spec), *more = "";
    if (!form_changes(facts->form))
        more = ", and check the order of M, K and N in the arguments";
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++) {
        const Indexing indexing = facts->evidence->layout.matrices[matrix];
        wrong |= (unsigned)(indexing.transposed || indexing.field) << matrix;
        if (facts->form->change[PARAM_TRANS + matrix]) {
            text = SAY("Where %s is set, %s", param_name(PARAM_TRANS + matrix), text);
            more = " there";
        }
        if (indexing.field == PARAM_STRIDE && !indexing.value && matrix != MATRIX_C) {
            text = SAY("%s, so every product of the batch uses the first %c", text, matrix_letter(matrix));
            more = SAY(", for product b. If the batch does share %c, add --shared %c", matrix_letter(matrix),
                       matrix_letter(matrix));
        }
    }
    return (Cause){"wrong-index", SAY("%s.", text),
                   SAY("Index with %s%s.", indices_text(facts, wrong), more)};
}

Cause cause_wrong_factors(const Facts *facts)
{
    if (!facts->evidence->misscaled)
        return NOT_THIS;
    const Trial *trial = &facts->evidence->misscaled->trial;
    const bool has_beta = trial->form.change[PARAM_BETA];
    const char *wanted =
        SAY("%sA*B%s", trial->form.change[PARAM_ALPHA] ? "alpha*" : "", has_beta ? " + beta*C" : "");
    return (Cause){"wrong-factors",
                   SAY("%s kernel computes %s instead of %s.",
                       !has_beta && spec_varies(facts->spec, PARAM_BETA) ? "Where beta is 0, the" : "The",
                       observe_factors(facts->arena, facts->evidence), wanted),
                   "Add up the whole sum first, and then store alpha*sum + beta*C once, on every path."};
}

// What is left to say of a parameter where no formula fits.
Cause cause_parameter(const Facts *facts)
{
    const unsigned changes = form_changes(facts->form);
    const Param param = g_bit_storage(changes) - 1, kind = param_kind(param);
    if (!changes || kind == PARAM_TRANS)
        return NOT_THIS;
    if (kind == PARAM_ALPHA || kind == PARAM_BETA)
        return (Cause){
            "wrong-factors",
            SAY("The kernel does not apply %s once and in full to every element.", param_name(param)),
            SAY("Check the type that holds %s, each test of its value, and whether it is applied inside the "
                "loop over K.",
                param_name(param))};
    if (facts->evidence->carries_sum)
        return (Cause){"sum-carried", "The sum carries on from one product of the batch into the next.",
                       "Set the sum to zero for each product."};
    if (kind == PARAM_BATCH)
        return (Cause){
            "wrong-index",
            facts->evidence->unwritten
                ? "The later products of a batch are not stored in their own C."
                : "A product of the batch takes a wrong matrix, or something that another product left.",
            SAY("Start each product afresh, and index product b with %s.",
                indices_text(facts, ALL_MATRICES))};
    const Matrix matrix = param - kind;
    const Sample *stray = facts->evidence->writes_outside[matrix];
    if (kind == PARAM_LD && (facts->evidence->needs_zero_gaps || (stray && !stray->outcome.errors.wrong))) {
        const char *width = observe_plain_value(facts->arena, facts->form, param);
        return (Cause){
            "no-edge-guard",
            SAY("The kernel %s the gap between the %s of %c, as when a guard compares with %s instead of %s.",
                stray ? "writes to" : "reads",
                form_width(facts->form, matrix) == matrix_rows(matrix) ? "columns" : "rows",
                matrix_letter(matrix), param_name(param), width),
            SAY("Guard with %s, and use %s only as the pitch.", width, param_name(param))};
    }
    return (Cause){
        "wrong-index",
        SAY("Some %s of %c does not apply %s as it is given.",
            facts->form->change[PARAM_BETA] && matrix == MATRIX_C ? "read" : "access", matrix_letter(matrix),
            param_name(param)),
        SAY("Index with %s everywhere: in the edges and the tail too, and before any cast to a vector type.",
            index_text(facts, matrix))};
}
