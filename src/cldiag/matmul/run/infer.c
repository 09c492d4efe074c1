// Guesses how a kernel is launched. Types and names suggest what each parameter is. They can mislead, and
// they say nothing of the global size, so each guess is tried on a few easy shapes, and the one that gets the
// most right is taken.
#include "cldiag/matmul/run/infer.h"

#include <string.h>

static const double TRIAL_BUDGET = 4; // seconds
static const Shape easy_shapes[] = {{{64, 32, 96}}, {{96, 64, 32}}, {{32, 32, 32}}};

// Patterns for a name in lower case and without underscores.
static const struct {
    const char *pattern, *by_rows, *by_columns;
} meanings[] = {
    {"m|mdim|(n|num)?([ac]?(rows?|height)|(rows?|height|h)[ac])", "M", "M"},
    {"k|kdim|inner|depth|common|"
     "(n|num)?(a(cols?|columns|width)|(cols?|columns|width|w)a|b(rows?|height)|(rows?|height|h)b)",
     "K", "K"},
    {"n|ndim|(n|num)?([bc]?(cols?|columns|width)|(cols?|columns|width|w)[bc])", "N", "N"},
    {"lda", "K", "M"},
    {"ldb", "N", "K"},
    {"ldc", "N", "M"},
    {"alpha", "1", "1"},
    {"beta", "0", "0"},
};

typedef struct {
    Arena *arena;
    Runner *runner;
    KernelSpec given, best;
    double best_score;
    const char *matrices[MAX_ARGUMENTS]; // "A", "B", "C" or NULL, for each parameter
} Guesser;

static bool is_named(const Parameter *parameter, const char *pattern)
{
    g_autoptr(GString) name = g_string_new(parameter->name);
    g_string_replace(name, "_", "", 0);
    g_autofree char *whole = g_strdup_printf("^(%s)$", pattern);
    return g_regex_match_simple(whole, name->str, G_REGEX_CASELESS, 0);
}

static const char *meaning_of(const Parameter *parameter, bool column_major)
{
    for (size_t i = 0; i < G_N_ELEMENTS(meanings); i++)
        if (is_named(parameter, meanings[i].pattern))
            return column_major ? meanings[i].by_columns : meanings[i].by_rows;
    return NULL;
}

// C is the writable buffer with a name that says so, or else the last one. A and B are the first two others.
static bool find_matrices(Guesser *guesser)
{
    const KernelSignature *signature = &guesser->runner->signature;
    int output = -1, inputs[2], count = 0;
    for (int i = 0; i < (int)signature->count; i++)
        if (parameter_is_buffer(&signature->parameters[i]) && !signature->parameters[i].is_const &&
            (output < 0 ||
             !is_named(&signature->parameters[output], "(d|mat|matrix)?c|out.*|res.*|dst|dest.*")))
            output = i;
    for (int i = 0; i < (int)signature->count && count < 2; i++)
        if (i != output && parameter_is_buffer(&signature->parameters[i]))
            inputs[count++] = i;
    if (output < 0 || count < 2)
        return false;
    bool reversed =
        is_named(&signature->parameters[inputs[0]], "b") && is_named(&signature->parameters[inputs[1]], "a");
    guesser->matrices[inputs[reversed]] = "A";
    guesser->matrices[inputs[!reversed]] = "B";
    guesser->matrices[output] = "C";
    return true;
}

// Gives the sizes the letters of `order` in turn, or with NULL what their names mean. False where it cannot.
static bool write_arguments(const Guesser *guesser, const char *order, KernelSpec *spec)
{
    const KernelSignature *signature = &guesser->runner->signature;
    g_autoptr(GString) args = g_string_new(NULL);
    for (cl_uint i = 0; i < signature->count; i++) {
        const Parameter *parameter = &signature->parameters[i];
        const char *item = guesser->matrices[i];
        g_string_append(args, i ? "," : "");
        g_string_append(args, !item && parameter_is_buffer(parameter) ? "&" : "");
        if (!item && order && !parameter_is_floating(parameter))
            item = *order ? arena_strndup(guesser->arena, order++, 1) : NULL;
        else if (!item)
            item = meaning_of(parameter, spec->column_major);
        if (!item || parameter->space == CL_KERNEL_ARG_ADDRESS_LOCAL)
            return false;
        g_string_append(args, item);
    }
    g_strlcpy(spec->launch.args, args->str, sizeof spec->launch.args);
    return !order || !*order;
}

// A kernel that is told of one dimension alone can only be meant for squares.
static void infer_square(KernelSpec *spec, unsigned dims)
{
    spec->square |= (dims & (dims - 1)) == 0 && spec->multiple.m == spec->multiple.k &&
                    spec->multiple.k == spec->multiple.n;
}

static bool is_settled(const Guesser *guesser)
{
    return guesser->best_score == G_N_ELEMENTS(easy_shapes) || guesser->runner->spent > TRIAL_BUDGET;
}

// The share of C that is right, added up over the easy shapes. Only a plain guess may fall short.
static void try_guess(Guesser *guesser, const KernelSpec *guess, bool is_plain)
{
    Runner *runner = guesser->runner;
    runner->spec = *guess;
    double score = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(easy_shapes) && !is_settled(guesser); i++) {
        Trial trial = runner_trial(runner, spec_round_shape(guess, easy_shapes[i]), DATA_POSITIVE, 0);
        trial.fill.zero_c = true;
        Outcome outcome = runner_try(runner, trial);
        if (outcome.result != RESULT_PASS && (!is_plain || outcome.ending != ENDING_FINISHED))
            return;
        double right = 1 - (double)outcome.errors.wrong / (double)shape_elements(trial.shape, MATRIX_C);
        score += outcome.result == RESULT_PASS ? 1 : right / 4;
    }
    if (score >= 1 && score > guesser->best_score) {
        guesser->best = *guess;
        guesser->best_score = score;
    }
}

static void try_global(Guesser *guesser, KernelSpec guess, const char *const sizes[2], bool is_plain)
{
    const NdRange local = launch_example(&guess.launch).local;
    if (local.count && local.count != (sizes[1] ? 2 : 1))
        return;
    g_autoptr(GString) global = g_string_new(NULL);
    for (int i = 0; i < 2 && sizes[i]; i++)
        if (local.count && local.size[i] > 1)
            g_string_append_printf(global, "%sroundup(%s,%zu)", i ? "," : "", sizes[i], local.size[i]);
        else
            g_string_append_printf(global, "%s%s", i ? "," : "", sizes[i]);
    if (guess.square)
        g_string_replace(global, "M", "N", 0);
    g_strlcpy(guess.launch.global, global->str, sizeof guess.launch.global);
    try_guess(guesser, &guess, is_plain);
}

// Fewer work-items come first: a launch with too many can be right as well, by doing it all again.
static void try_globals(Guesser *guesser, const KernelSpec *guess, bool is_plain)
{
    static const char *const globals[][2] = {{"1"}, {"M"}, {"N"}, {"N", "M"}, {"M", "N"}, {"M*N"}};
    bool is_single = guess->source && !strstr(guess->source, "get_") && !strstr(guess->source, "include");
    for (size_t i = 0; i < (is_single ? 1 : G_N_ELEMENTS(globals)); i++)
        try_global(guesser, *guess, globals[i], is_plain);
}

static void set_required_group(KernelSpec *spec, const KernelSignature *signature, int dimensions)
{
    char *local = spec->launch.local;
    *local = '\0';
    for (int i = 0; i < dimensions; i++)
        g_snprintf(local + strlen(local), LAUNCH_TEXT - strlen(local), "%s%zu", i ? "," : "",
                   signature->required_group[i]);
}

static void try_launches(Guesser *guesser, KernelSpec guess, bool is_plain)
{
    const KernelSignature *signature = &guesser->runner->signature;
    infer_square(&guess, launch_example(&guess.launch).dims_used);
    if (*guess.launch.global) {
        try_guess(guesser, &guess, is_plain);
    } else if (*guess.launch.local ||
               (!signature->required_group[0] && !signature_has_local_arrays(signature))) {
        try_globals(guesser, &guess, is_plain);
    } else if (signature->required_group[0]) {
        for (int dimensions = signature->required_group[1] > 1 ? 2 : 1; dimensions <= 2; dimensions++) {
            set_required_group(&guess, signature, dimensions);
            try_globals(guesser, &guess, is_plain);
        }
    } else {
        for (int side = 4; side <= 32; side *= 2) {
            g_snprintf(guess.launch.local, sizeof guess.launch.local, "%d,%d", side, side);
            try_globals(guesser, &guess, is_plain);
        }
    }
}

static void try_arguments(Guesser *guesser, KernelSpec guess)
{
    static const char *const orders[] = {"N",   "KN",  "NK",  "MK",  "KM", "MKN",
                                         "MNK", "NMK", "NKM", "KMN", "KNM"};
    if (write_arguments(guesser, NULL, &guess))
        try_launches(guesser, guess, guess.column_major == guesser->given.column_major);
    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++)
        if (write_arguments(guesser, orders[i], &guess))
            try_launches(guesser, guess, !orders[i][1] && guess.column_major == guesser->given.column_major);
}

static const char *guess_launch(Guesser *guesser)
{
    KernelSpec guess = guesser->given;
    if (*guess.launch.args) {
        try_launches(guesser, guess, true);
    } else if (guesser->runner->signature.has_parameters && find_matrices(guesser)) {
        try_arguments(guesser, guess);
        guess.column_major = true;
        if (!guesser->given.column_major)
            try_arguments(guesser, guess);
    }
    guesser->runner->spec = guesser->best;
    if (guesser->best_score)
        return NULL;
    return *guess.launch.args
               ? "the global size is not plain; give it with --global, and any local size with --local"
               : "the launch is not plain from the signature; give it with --args, --global and --local";
}

// The type of the first buffer that holds a matrix.
static void infer_element(KernelSpec *spec, const KernelSignature *signature, const Dispatch *dispatch)
{
    for (cl_uint i = 0; i < signature->count && signature->has_parameters && !spec->element_given; i++) {
        const Parameter *parameter = &signature->parameters[i];
        bool is_matrix = (int)i >= dispatch->argument_count || dispatch->arguments[i].kind == ARGUMENT_MATRIX;
        if (is_matrix && parameter_is_buffer(parameter) && parameter_element(parameter) != ELEMENT_COUNT) {
            spec->element = parameter_element(parameter);
            return;
        }
    }
}

static bool has_zero_factor(const KernelSignature *signature, const Dispatch *dispatch)
{
    for (int i = 0; i < dispatch->argument_count; i++)
        if (dispatch->arguments[i].kind == ARGUMENT_VALUE && dispatch->arguments[i].value == 0 &&
            parameter_is_floating(&signature->parameters[i]))
            return true;
    return false;
}

static const char *list_changes(Arena *arena, const KernelSpec *given, const KernelSpec *now)
{
    const struct {
        const char *flag, *before, *after;
    } flags[] = {
        {"--args", given->launch.args, now->launch.args},
        {"--global", given->launch.global, now->launch.global},
        {"--local", given->launch.local, now->launch.local},
        {"--type", element_name(given->element), element_name(now->element)},
    };
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        if (!g_str_equal(flags[i].before, flags[i].after))
            g_string_append_printf(text, " %s %s", flags[i].flag, shell_word(arena, flags[i].after));
    g_string_append(text, now->square != given->square ? " --square" : "");
    g_string_append(text, now->column_major != given->column_major ? " --column-major" : "");
    return arena_printf(arena, "%s", text->str + (text->len > 0));
}

Inference infer_flags(Arena *arena, Runner *runner)
{
    const KernelSpec given = runner->spec;
    const KernelSignature *signature = &runner->signature;
    KernelSpec *spec = &runner->spec;
    Dispatch dispatch = launch_example(&spec->launch);
    infer_element(spec, signature, &dispatch);
    if (signature->required_group[0] && dispatch.global.count && !dispatch.local.count)
        set_required_group(spec, signature, dispatch.global.count);

    const char *error =
        *given.launch.args ? signature_mismatch(arena, signature, &dispatch, spec->element) : NULL;
    if (!error && (!*given.launch.args || !*given.launch.global))
        error = guess_launch(&(Guesser){arena, runner, *spec, *spec});
    dispatch = launch_example(&spec->launch);
    if (!error)
        error = signature_mismatch(arena, signature, &dispatch, spec->element);
    if (!error && given.only_shape.m && !spec_allows(spec, given.only_shape))
        error = "the kernel takes one size, and so only a square --shape";
    if (error)
        return (Inference){"", arena_printf(arena, "%s\n  %s", error, signature_text(arena, signature))};
    if (!given.only_shape.m)
        infer_square(spec, dispatch.dims_used);
    spec->scales_c = has_zero_factor(signature, &dispatch);
    return (Inference){list_changes(arena, &given, spec)};
}
