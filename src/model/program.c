// Turns the calls that make and build a program into its recipe.
#include "model/program.h"

static void add_callers(Anchors *anchors, const Site *site)
{
    if (!site)
        return;
    add_callers(anchors, site->caller);
    anchors_add(anchors, site->span.file);
}

// The outermost first: a helper that many programs share says little about any of them.
Anchors site_anchors(const Site *site)
{
    Anchors anchors = {0};
    add_callers(&anchors, site);
    return anchors;
}

const char *call_pattern(const Call *call, ApiRole role)
{
    const Argument *argument = call_argument(call, role);
    const Text *text = argument && argument->texts ? argument->texts[0] : NULL;
    if (!text && argument && value_is_null(argument->value))
        return g_intern_string("");
    g_autofree char *pattern = pattern_of_text(text);
    return g_intern_string(pattern);
}

// Whether the lengths may cut the texts short. A run records them as they were cut.
static bool may_be_cut(const Call *call, uint32_t index)
{
    const Text *text = call_argument(call, ROLE_SOURCES)->texts[index];
    int64_t length, known = 0;
    if (call->is_live || !text ||
        !value_constant(argument_item(call_argument(call, ROLE_SOURCE_LENGTHS), index), &length))
        return false;
    for (uint32_t i = 0; i < text->count; i++)
        known += text->pieces[i].kind == PIECE_BYTES ? (int64_t)text->pieces[i].length : 0;
    return length != 0 && length < known;
}

static const Recipe *source_recipe(KernelLibrary *library, const Call *call, const Anchors *anchors)
{
    const Argument *sources = call_argument(call, ROLE_SOURCES);
    uint32_t count = sources->texts ? sources->item_count : 0;
    g_autofree const Text **texts = g_new0(const Text *, count + 1);
    bool has_gap = count == 0 || !number_is(call_number(call, ROLE_COUNT), count);
    for (uint32_t i = 0; i < count; i++) {
        texts[i] = sources->texts[i];
        has_gap |= may_be_cut(call, i);
    }
    return recipe_of_source(library, RECIPE_SOURCE, anchors, texts, count + has_gap);
}

static const Recipe *linked_recipe(KernelLibrary *library, const Call *call)
{
    const Argument *inputs = call_argument(call, ROLE_PROGRAMS);
    const Recipe *linked = NULL;
    for (uint32_t i = 0; i < inputs->item_count; i++) {
        const Object *input = value_object_of(inputs->items[i], HANDLE_PROGRAM);
        linked = recipe_of_link(library, linked, input ? input->program->recipe : NULL);
    }
    return linked;
}

static void add_targets(Object *program, const Call *call)
{
    Program *state = program->program;
    const Argument *devices = call_argument(call, ROLE_DEVICES);
    state->has_other_targets |= !devices || !devices->item_count ||
                                !number_is(call_number(call, ROLE_DEVICE_COUNT), devices->item_count);
    for (uint32_t i = 0; !state->has_other_targets && i < devices->item_count; i++) {
        Object *device = value_object_of(devices->items[i], HANDLE_DEVICE);
        uint32_t place = 0;
        while (place < state->targets.count && state->targets.items[place] != device)
            place++;
        state->has_other_targets = !device;
        if (place == state->targets.count)
            LIST_PUSH(&program->arena, &state->targets, object_pin(device));
    }
    if (state->has_other_targets)
        state->targets.count = 0;
}

// Such a program has only the devices that it is made for, whatever its builds name.
static bool has_own_devices(const Object *program)
{
    return program->maker && api_param_index(program->maker, ROLE_DEVICES) >= 0;
}

void program_init(Object *program, KernelLibrary *library, const Call *call, const void *identity)
{
    Program *state = program->program = ARENA_NEW(&program->arena, Program);
    *state = (Program){library, identity, PROGRAM_BUILT};
    if (call && call_argument(call, ROLE_DEVICES))
        add_targets(program, call);
    if (!call || !library)
        return;
    Anchors anchors = site_anchors(call->site);
    if (call->function->id == API_clCreateProgramWithSource) {
        state->recipe = source_recipe(library, call, &anchors);
        state->state = PROGRAM_UNBUILT;
    } else if (call->function->id == API_clLinkProgram) {
        state->recipe = linked_recipe(library, call);
    } else {
        state->recipe = recipe_of_binary(library, &anchors);
    }
}

const Recipe *program_recipe_after(const Object *program, const Call *call)
{
    const Recipe *recipe = program->program->recipe;
    if (!recipe || recipe->kind != RECIPE_SOURCE || program->program->ignores_options)
        return recipe;
    // The headers that clCompileProgram is given may define anything.
    bool has_headers = call_argument(call, ROLE_COUNT) && !value_is_null(call_value(call, ROLE_COUNT));
    g_autofree char *options =
        g_strdup_printf("%s %c", call_pattern(call, ROLE_OPTIONS), has_headers ? GAP : ' ');
    return recipe_with_options(program->program->library, recipe, options);
}

void program_build(Object *program, const Call *call)
{
    program->program->recipe = program_recipe_after(program, call);
    program->program->state = call->function->id == API_clCompileProgram ? PROGRAM_COMPILED : PROGRAM_BUILT;
    program->program->built = call->site;
    if (!has_own_devices(program))
        add_targets(program, call);
}
