// Guesses how a kernel is launched. Names can mislead, and they say nothing of the global size, so each guess
// is tried. A square shows which launches and which layout can be right, whatever the order of the sizes.
// Oblong shapes then choose among those, and the guess that gets the most right is taken.
#include "cldiag/matmul/run/infer.h"

#include "cldiag/matmul/launch/names.h"

#include <string.h>

enum { EASY_SIDE = 32, MEASURED_SIDE = 256, SHORT_SUM = 4 };

static const double TRIAL_BUDGET = 4;                                       // seconds
static const Shape easy_shapes[] = {{{2, 1, 3}}, {{3, 2, 1}}, {{1, 1, 1}}}; // in tiles

typedef struct {
    const char *global, *local;
    int tile;      // a side of C that whole work-groups cover
    bool is_batch; // its third dimension, or its first, counts the products
    enum { UNTRIED, RIGHT, WRONG } on_square;
} LaunchGuess;

typedef struct {
    const char *args;
    bool is_plain; // the names leave no doubt, so the guess may be taken even if some results are wrong
} ArgumentsGuess;

typedef struct {
    Arena *arena;
    Runner *runner;
    Names names;
    Layouts layouts;
    KernelSpec given, best;
    double best_score;
    int short_k;          // K for every trial, or 0
    const char *obstacle; // why a trial could not run
    bool has_run;
    LIST(ArgumentsGuess) arguments;
    LIST(LaunchGuess) launches;
} Guesser;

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

static void adopt(Guesser *guesser, const char *args, const LaunchGuess *launch, unsigned layout)
{
    KernelSpec *spec = &guesser->runner->spec;
    *spec = guesser->given;
    spec->form.by_columns = layout;
    g_strlcpy(spec->launch.args, args, LAUNCH_TEXT);
    infer_square(spec, launch_example(&spec->launch).dims_used);
    g_strlcpy(spec->launch.global, launch->global, LAUNCH_TEXT);
    g_strlcpy(spec->launch.local, launch->local, LAUNCH_TEXT);
    if (spec->square && !*guesser->given.launch.global)
        g_strdelimit(spec->launch.global, "M", 'N');
}

// On data that few faults show on. A kernel that mishandles beta is likely right for either 0 or 1.
static Outcome try_easily(Runner *runner, Shape shape, int batch)
{
    const unsigned params = launch_example(&runner->spec.launch).params;
    Trial trial = runner_trial(runner, spec_round_shape(&runner->spec, shape), DATA_POSITIVE, 0);
    trial.fill.zero_c = true;
    trial.form.change[PARAM_BATCH] = params >> PARAM_BATCH & 1 ? batch - 1 : 0;
    Outcome outcome = runner_try(runner, trial);
    if (!outcome.errors.wrong || !(params >> PARAM_BETA & 1))
        return outcome;
    trial.form.change[PARAM_BETA] = FACTOR_STEPS;
    Outcome second = runner_try(runner, trial);
    return second.result == RESULT_PASS ? second : outcome;
}

// A third dimension can also split the sum. It counts products if the kernel then writes a second C.
static bool writes_second_product(Runner *runner, Shape shape)
{
    Trial trial = runner_trial(runner, spec_round_shape(&runner->spec, shape), DATA_POSITIVE, 0);
    trial.form.change[PARAM_BATCH] = 1;
    trial.fill = (Fill){.finite_c = true};
    Outcome outcome = runner_try(runner, trial);
    return outcome.ending == ENDING_FINISHED &&
           outcome.errors.unwritten < shape_elements(trial.shape, MATRIX_C);
}

static bool is_right_on_square(Guesser *guesser, LaunchGuess *launch, int tiles)
{
    const int side = tiles * launch->tile;
    if (launch->on_square == UNTRIED) {
        const Outcome outcome =
            try_easily(guesser->runner, SHAPE(side, guesser->short_k ? guesser->short_k : side, side), 1);
        guesser->has_run |= outcome.result != RESULT_SKIP;
        if (outcome.result == RESULT_SKIP && !guesser->obstacle)
            guesser->obstacle = arena_printf(guesser->arena, "%s", outcome.why);
        bool is_right = outcome.result == RESULT_PASS &&
                        (!launch->is_batch || guesser->names.says_batch ||
                         writes_second_product(guesser->runner, SHAPE(side, side, side)));
        launch->on_square = is_right ? RIGHT : WRONG;
    }
    return launch->on_square == RIGHT;
}

// The share of C that is right, added up over the easy shapes.
static void score_guess(Guesser *guesser, int tile, bool is_plain)
{
    Runner *runner = guesser->runner;
    double score = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(easy_shapes); i++) {
        const Shape shape = SHAPE(easy_shapes[i].m * tile,
                                  guesser->short_k ? guesser->short_k + (int)i : easy_shapes[i].k * tile,
                                  easy_shapes[i].n * tile);
        Outcome outcome = try_easily(runner, shape, 2);
        if (outcome.result != RESULT_PASS && !is_plain)
            return;
        double right = 1 - (double)outcome.errors.wrong / (double)problem_count(&runner->problem, MATRIX_C);
        score += outcome.result == RESULT_PASS       ? 1
                 : outcome.ending == ENDING_FINISHED ? right / 4 + 0.01
                                                     : 0.001;
    }
    if (score > guesser->best_score) {
        guesser->best = runner->spec;
        guesser->best_score = score;
    }
}

// Says whether some launch is right on a square, in which case no other layout can be.
static bool try_layout(Guesser *guesser, unsigned layout, int tiles)
{
    bool found = false, found_batch = false;
    for (uint32_t j = 0; j < guesser->launches.count; j++)
        guesser->launches.items[j].on_square = UNTRIED;
    for (uint32_t i = 0; i < guesser->arguments.count; i++)
        for (uint32_t j = 0; j < guesser->launches.count && !is_settled(guesser); j++) {
            const ArgumentsGuess *arguments = &guesser->arguments.items[i];
            LaunchGuess *launch = &guesser->launches.items[j];
            // A launch for one product would be right too, and would hide the faults of the batch.
            if (launch->on_square == WRONG || found_batch > launch->is_batch)
                continue;
            adopt(guesser, arguments->args, launch, layout);
            if (!is_right_on_square(guesser, launch, tiles))
                continue;
            found = true;
            found_batch |= launch->is_batch;
            score_guess(guesser, launch->tile, arguments->is_plain);
        }
    return found;
}

static const char *group_text(Arena *arena, NdRange group, int count)
{
    const char *text = "";
    for (int i = 0; i < count && group.count; i++)
        text = arena_printf(arena, "%s%s%zu", text, i ? "," : "", i < group.count ? group.size[i] : 1);
    return text;
}

// A work-item computes an element along each of `sizes`, or with `tiles` a work-group computes that many.
static void add_launch(Guesser *guesser, NdRange group, const char *const sizes[3], const int tiles[3])
{
    Arena *arena = guesser->arena;
    LaunchGuess launch = {"", .tile = EASY_SIDE};
    int count = 0;
    for (; count < 3 && sizes[count]; count++) {
        const size_t items = count < group.count ? group.size[count] : 1;
        const char *size = sizes[count];
        if (tiles && tiles[count] && (size_t)tiles[count] != items)
            size = arena_printf(arena, items > 1 ? "ceildiv(%s,%d)*%zu" : "ceildiv(%s,%d)", size,
                                tiles[count], items);
        else if (items > 1)
            size = arena_printf(arena, "roundup(%s,%zu)", size, items);
        launch.global = arena_printf(arena, "%s%s%s", launch.global, count ? "," : "", size);
        launch.tile = MAX(launch.tile, tiles ? tiles[count] : 0);
    }
    const char *given = guesser->given.launch.local;
    launch.is_batch = count == 3;
    launch.local = !*given               ? group_text(arena, group, count)
                   : count > group.count ? arena_printf(arena, "%s,1", given)
                                         : given;
    bool fits = !*given || count == group.count || (count == 3 && group.count == 2);
    for (int i = count; i < group.count; i++)
        fits &= group.size[i] == 1;
    if (fits)
        LIST_PUSH(arena, &guesser->launches, launch);
}

// The corner of C that one work-group writes.
typedef struct {
    int sides[2];
    bool is_broken; // it has holes, or the launch failed, as when the kernel expects another size of group
    bool is_block;  // of several elements for each work-item
} Tile;

static Tile measure_tile(Guesser *guesser, NdRange group)
{
    Runner *runner = guesser->runner;
    const char *one_group = group.count ? group_text(guesser->arena, group, 3) : "1";
    adopt(guesser, guesser->arguments.items[0].args, &(LaunchGuess){one_group, one_group}, 0);
    const Shape shape = spec_round_shape(&runner->spec, SHAPE(MEASURED_SIDE, MEASURED_SIDE, MEASURED_SIDE));
    Trial trial = runner_trial(runner, shape, DATA_POSITIVE, 0);
    trial.fill = (Fill){.finite_c = true};
    const Outcome outcome = runner_try(runner, trial);
    if (outcome.ending != ENDING_FINISHED)
        return (Tile){.is_broken = true};
    int rows = 0, columns = 0;
    for (size_t place = 0; place < shape_elements(shape, MATRIX_C); place++)
        if (runner->problem.marks[place] != MARK_UNWRITTEN) {
            rows = MAX(rows, (int)(place / shape.n) + 1);
            columns = MAX(columns, (int)(place % shape.n) + 1);
        }
    const size_t area = (size_t)rows * columns,
                 written = shape_elements(shape, MATRIX_C) - outcome.errors.unwritten;
    return (Tile){{rows, columns},
                  written <= area / 2 && written,
                  area > range_items(group) && rows < shape.m && columns < shape.n};
}

// Batches come first, and then fewer work-items: a launch with too many can be right by doing it all again.
static void list_launches(Guesser *guesser, NdRange group, bool is_guess)
{
    static const char *const plain[][3] = {{"1"}, {"M"}, {"N"}, {"N", "M"}, {"M", "N"}, {"M*N"}};
    static const char *const batches[][3] = {
        {"N", "M", "batch"}, {"M", "N", "batch"}, {"batch", "M", "N"}, {"batch", "N", "M"}};
    static const char *const flat_batches[][3] = {{"M*N", "batch"}, {"M*N*batch"}, {"batch"}};
    const char *source = guesser->given.source;
    const bool is_single = source && !strstr(source, "get_") && !strstr(source, "include");
    const Tile tile = is_single ? (Tile){0} : measure_tile(guesser, group);
    guesser->launches.count = 0;
    if (is_guess && tile.is_broken)
        return;

    for (int batch = guesser->names.uses_third_dimension; batch >= 0; batch--) {
        // C may be stored either way, and either dimension of the launch may run down it.
        for (int i = 0; tile.is_block && i < (tile.sides[0] == tile.sides[1] ? 2 : 4); i++) {
            const int down = tile.sides[i / 2], across = tile.sides[1 - i / 2];
            add_launch(guesser, group, batch ? batches[i % 2] : plain[3 + i % 2],
                       i % 2 ? (int[]){down, across, 0} : (int[]){across, down, 0});
        }
        for (size_t i = 0; i < (batch ? G_N_ELEMENTS(batches) : is_single ? 1 : G_N_ELEMENTS(plain)); i++)
            add_launch(guesser, group, batch ? batches[i] : plain[i], NULL);
    }
    for (size_t i = 0; guesser->names.says_batch && i < G_N_ELEMENTS(flat_batches); i++)
        add_launch(guesser, group, flat_batches[i], NULL);
}

static bool try_layouts(Guesser *guesser, int count)
{
    for (int tiles = 1; tiles <= 2; tiles++)
        for (int i = 0; i < count; i++)
            if (try_layout(guesser, guesser->layouts.items[i], tiles))
                return true;
    return false;
}

static NdRange required_group(const KernelSignature *signature)
{
    const size_t *size = signature->required_group;
    return (NdRange){size[0] ? 3 : 0, {size[0], size[1], size[2]}};
}

static void try_groups(Guesser *guesser)
{
    const KernelSignature *signature = &guesser->runner->signature;
    const LaunchFlags *given = &guesser->given.launch;
    if (*given->global) {
        guesser->launches.count = 0;
        LIST_PUSH(guesser->arena, &guesser->launches, (LaunchGuess){given->global, given->local, EASY_SIDE});
        try_layouts(guesser, *given->args ? guesser->layouts.accepted : LAYOUT_COUNT);
        return;
    }
    const NdRange known = *given->local ? launch_example(given).local : required_group(signature);
    const bool must_guess = !known.count && signature_has_local_arrays(signature);
    const bool may_guess = !known.count && signature_may_have_local_arrays(signature, guesser->given.source);
    // On a short sum, a group that is too small can be right as well.
    static const size_t sides[][5] = {{0, 4, 8, 16, 32}, {0, 32, 16, 8, 4}};
    for (int i = must_guess; i < (may_guess ? 5 : 1) && !is_settled(guesser) && !guesser->best_score; i++) {
        const size_t side = sides[guesser->short_k != 0][i];
        list_launches(guesser, side ? (NdRange){2, {side, side}} : known, may_guess);
        try_layouts(guesser, guesser->short_k ? guesser->layouts.accepted : LAYOUT_COUNT);
    }
}

// The ways to read a signature, beside the order of its sizes.
typedef struct {
    int pixel;
    Unit pitch; // UNIT_COUNT for elements
} Reading;

static void list_arguments(Guesser *guesser, Reading reading)
{
    static const char *const orders[] = {NULL,  "N",   "KN",  "NK",  "MK",  "KM",
                                         "MKN", "MNK", "NMK", "NKM", "KMN", "KNM"};
    guesser->arguments.count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++) {
        const char *given = guesser->given.launch.args;
        const char *args = !*given ? names_arguments(&guesser->names, orders[i], reading.pixel)
                           : i     ? NULL
                                   : given;
        if (args && !*given && reading.pitch != UNIT_COUNT)
            args = names_rescale(&guesser->names, args, PARAM_LD, reading.pitch, guesser->given.types);
        if (args)
            LIST_PUSH(guesser->arena, &guesser->arguments,
                      (ArgumentsGuess){args, !orders[i] || !orders[i][1]});
    }
}

static const char *explain_no_guess(const Guesser *guesser)
{
    if (guesser->obstacle && !guesser->has_run)
        return guesser->obstacle;
    const Parameter *unknown = names_unknown(&guesser->names);
    const char *problem =
        guesser->arguments.count ? "no launch that was tried gives a right product, so the kernel is wrong "
                                   "or its launch is unusual"
        : unknown ? arena_printf(guesser->arena, "the value for '%s' is not plain from the signature",
                                 parameter_text(guesser->arena, unknown))
                  : "the launch is not plain from the signature";
    return arena_printf(guesser->arena, "%s; give it with %s--global and --local", problem,
                        *guesser->given.launch.args ? "" : "--args, ");
}

// A layout that nothing announces only serves to find the launch. The check then fails, and names that
// layout.
static const char *guess_launch(Guesser *guesser)
{
    const bool is_given = *guesser->given.launch.args && *guesser->given.launch.global;
    static const Reading readings[] = {{4, UNIT_COUNT}, {1, UNIT_COUNT}, {4, UNIT_VECTOR}, {4, UNIT_BYTE}};
    const char *usual = "";
    for (size_t i = 0;
         i < G_N_ELEMENTS(readings) && !guesser->best_score && (!is_given || guesser->layouts.accepted > 1);
         i++) {
        list_arguments(guesser, readings[i]);
        if (!guesser->arguments.count || g_str_equal(usual, guesser->arguments.items[0].args))
            continue;
        usual = i ? usual : guesser->arguments.items[0].args;
        try_groups(guesser);
    }
    // A kernel that goes wrong at its second step along K is still right on a short sum.
    if (!guesser->best_score && !is_given) {
        guesser->short_k = SHORT_SUM;
        list_arguments(guesser, readings[0]);
        if (guesser->arguments.count)
            try_groups(guesser);
    }
    KernelSpec *spec = &guesser->runner->spec;
    *spec = guesser->best;
    spec->square = guesser->best.square && (!is_given || guesser->given.square);
    bool is_accepted = false;
    for (int i = 0; i < guesser->layouts.accepted && guesser->best_score; i++)
        is_accepted |= spec->form.by_columns == guesser->layouts.items[i];
    if (!is_accepted)
        spec->form.by_columns = guesser->layouts.items[0];
    return guesser->best_score || is_given ? NULL : explain_no_guess(guesser);
}

// A pointer to vectors says that the lines of its matrix are whole vectors, unless the kernel copes with
// others. An image of four elements in a pixel can hold nothing else.
static void infer_multiples(Runner *runner, const Dispatch *dispatch)
{
    KernelSpec *spec = &runner->spec;
    Shape multiple = spec->multiple;
    bool is_needed = false;
    for (int i = 0; i < dispatch->argument_count; i++) {
        const Argument argument = dispatch->arguments[i];
        const NumberType number = runner->signature.parameters[i].number;
        const bool has_vectors = argument.kind == ARGUMENT_MATRIX && !spec->given.multiple;
        const int width =
            argument.kind == ARGUMENT_IMAGE ? (int)argument.value
            : has_vectors ? (int)(number.size * number.width / elements[spec->types.of[argument.matrix]].size)
                          : 1;
        is_needed |= argument.kind == ARGUMENT_IMAGE;
        for (Dim dim = 0; dim < DIM_COUNT && width > 1; dim++) {
            bool may_turn = spec_varies(spec, PARAM_TRANS + argument.matrix) &&
                            (dim == matrix_rows(argument.matrix) || dim == matrix_columns(argument.matrix));
            if (spec->square || may_turn || dim == form_width(&spec->form, argument.matrix))
                for (int step = multiple.size[dim]; multiple.size[dim] % width;)
                    multiple.size[dim] += step;
        }
    }
    if (is_needed || (shape_compare(multiple, spec->multiple) &&
                      try_easily(runner, SHAPE(37, 35, 41), 1).result != RESULT_PASS))
        spec->multiple = multiple;
}

static bool is_right_with_changed(Runner *runner, Param kind)
{
    Trial trial = runner_trial(
        runner, spec_round_shape(&runner->spec, SHAPE(EASY_SIDE, EASY_SIDE, EASY_SIDE)), DATA_POSITIVE, 0);
    trial.form.change[PARAM_BATCH] = kind == PARAM_STRIDE;
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++)
        trial.form.change[kind + matrix] = spec_varies(&runner->spec, kind + matrix) ? EASY_SIDE : 0;
    return runner_try(runner, trial).result == RESULT_PASS;
}

// An offset or a stride may count vectors or bytes.
static void infer_unit(Runner *runner, const Names *names, Param kind)
{
    KernelSpec *spec = &runner->spec;
    const LaunchFlags in_elements = spec->launch;
    if (!(spec->params >> kind & ALL_MATRICES) || is_right_with_changed(runner, kind))
        return;
    for (Unit unit = 0; unit < UNIT_COUNT; unit++) {
        g_strlcpy(spec->launch.args, names_rescale(names, in_elements.args, kind, unit, spec->types),
                  LAUNCH_TEXT);
        if (is_right_with_changed(runner, kind))
            return;
    }
    spec->launch = in_elements;
}

static void infer_params(KernelSpec *spec, const KernelSignature *signature, const Dispatch *dispatch)
{
    const unsigned strides = ALL_MATRICES << PARAM_STRIDE;
    spec->params = dispatch->params & (dispatch->params >> PARAM_BATCH & 1 ? ~0U : ~strides);
    spec->whole_factors = !elements[spec->types.of[MATRIX_C]].is_floating;
    for (int i = 0; i < dispatch->argument_count; i++) {
        const Argument argument = dispatch->arguments[i];
        const Parameter *parameter = &signature->parameters[i];
        spec->whole_factors |= argument.is_factor && parameter->number.kind == KIND_WHOLE;
        spec->scales_c |=
            argument.params >> PARAM_BETA & 1 ||
            (argument.kind == ARGUMENT_VALUE && argument.value == 0 && parameter_is_floating(parameter));
    }
}

static const char *complete_spec(Arena *arena, Runner *runner, const Names *names)
{
    const KernelSignature *signature = &runner->signature;
    KernelSpec *spec = &runner->spec;
    spec->types = names_types(names);
    const char *form = names_refusal(names);
    if (!form && !types_are_supported(spec->types))
        form = arena_printf(arena, "A, B and C have the types %s", types_text(spec->types).text);
    if (form)
        return arena_printf(arena, "this form of product cannot be checked: %s", form);
    Dispatch dispatch = launch_example(&spec->launch);
    if (!dispatch.local.count)
        g_strlcpy(spec->launch.local, group_text(arena, required_group(signature), dispatch.global.count),
                  LAUNCH_TEXT);

    const char *error =
        *spec->launch.args ? signature_mismatch(arena, signature, &dispatch, spec->types) : NULL;
    if (error ||
        (error = guess_launch(&(Guesser){arena, runner, *names, names_layouts(names), *spec, *spec})))
        return error;
    dispatch = launch_example(&spec->launch);
    if ((error = signature_mismatch(arena, signature, &dispatch, spec->types)))
        return error;
    if (!spec->only_shape.m)
        infer_square(spec, dispatch.dims_used);
    infer_params(spec, signature, &dispatch);
    infer_multiples(runner, &dispatch);
    for (Param kind = PARAM_OFFSET; kind < PARAM_COUNT && !*names->spec->launch.args; kind += MATRIX_COUNT)
        infer_unit(runner, names, kind);
    if (!spec->only_shape.m || spec_allows(spec, spec->only_shape))
        return NULL;
    return spec->square && shape_work(spec->multiple) == 1
               ? "the kernel takes one size, and so only a square --shape"
               : arena_printf(arena, "the kernel takes vectors, and so only a --shape in multiples of %s",
                              shape_text(spec->multiple).text);
}

Inference infer_flags(Arena *arena, Runner *runner)
{
    const KernelSpec given = runner->spec;
    const Names names = names_read(arena, &given, &runner->signature);
    const char *error = complete_spec(arena, runner, &names);
    if (error)
        return (Inference){"",
                           arena_printf(arena, "%s\n  %s", error, signature_text(arena, &runner->signature))};
    const char *flags = spec_flags(arena, &given, &runner->spec);
    return (Inference){flags + (*flags == ' '), NULL, names_held(&names, &runner->spec.launch)};
}
