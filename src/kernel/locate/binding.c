// Binds a kernel's name to its definition: through its program, or failing that through the tree.
#include "kernel/parse/switches.h"
#include "kernel/state.h"

enum { MAX_CANDIDATES = 16 }; // past this many equally near definitions, none is parsed

// The definitions that a name may mean, as one.
typedef struct {
    uint32_t count;
    const Signature *signature; // NULL unless all can be trusted, and agree
    bool is_untrusted;
    Variants variants; // of one definition
} Match;

static const void **memo_of_pair(KernelLibrary *library, KeyKind kind, const void *first, const void *second)
{
    GByteArray *key = key_new(kind);
    key_add_pointer(key, first);
    key_add_pointer(key, second);
    return library_memo(library, key);
}

static const Signature *merged(KernelLibrary *library, const Signature *a, const Signature *b)
{
    const void **both = memo_of_pair(library, KEY_MERGE, a, b);
    if (!*both)
        *both = signature_merge(&library->arena, a, b);
    return *both;
}

static void add_match(KernelLibrary *library, Match *match, Match more)
{
    if (more.count == 0)
        return;
    if (match->count == 0)
        match->signature = more.signature;
    else if (match->signature)
        match->signature = more.signature ? merged(library, match->signature, more.signature) : NULL;
    match->variants = match->count ? (Variants){0} : more.variants;
    match->count += more.count;
    match->is_untrusted |= more.is_untrusted;
}

static const Signature *signature_of(KernelLibrary *library, const Compilation *compilation,
                                     const IrFunction *kernel)
{
    const void **signature = memo_of_pair(library, KEY_SIGNATURE, compilation, kernel);
    if (!*signature)
        *signature = signature_read(&library->arena, compilation, kernel);
    return *signature;
}

static bool is_defined_here(const Token *token, const void *unused)
{
    (void)unused;
    return token[1].mark == '(' && token_is(token - 1, "void");
}

static bool is_another_definition(const Token *token, const void *known)
{
    return token != known && is_defined_here(token, NULL);
}

// A kernel that the host makes must exist, so the macro of an #ifdef around its one definition is defined.
static const Recipe *recipe_that_enables(KernelLibrary *library, const Recipe *recipe,
                                         const Token *definition)
{
    const Compilation *compilation = recipe->compilation;
    const char *macro = doubt_enabling_macro(&compilation->doubts, definition);
    if (!macro || outline_find(&compilation->outline, definition->name, is_another_definition, definition))
        return NULL;
    g_autofree char *options = g_strdup_printf("-D%s=%c %s", macro, GAP, recipe->option_text);
    return recipe_with_options(library, recipe, options);
}

static const Signature *signature_with(KernelLibrary *library, const Recipe *recipe, const char *options,
                                       const char *name)
{
    const Compilation *compilation =
        recipe_compilation(library, recipe_with_options(library, recipe, options));
    for (uint32_t i = 0; compilation->unit && i < compilation->unit->functions.count; i++)
        if (compilation->unit->functions.items[i]->is_kernel &&
            compilation->unit->functions.items[i]->name == name)
            return signature_of(library, compilation, compilation->unit->functions.items[i]);
    return NULL;
}

static Variants variants_of(KernelLibrary *library, const Recipe *recipe, const IrFunction *kernel)
{
    ParameterSwitches switches = parameter_switches(recipe->compilation, kernel);
    Variants variants = {0};
    if (switches.count == 0 || switches.count > MOST_PARAMETER_SWITCHES)
        return variants;
    for (unsigned setting = 0; setting < 1u << switches.count; setting++) {
        g_autoptr(GString) options = g_string_new(NULL);
        for (unsigned i = 0; i < switches.count; i++)
            g_string_append_printf(options, "-%c%s ", setting >> i & 1 ? 'D' : 'U', switches.names[i]);
        const Signature *signature =
            signature_with(library, recipe, g_string_append(options, recipe->option_text)->str, kernel->name);
        if (!signature)
            return (Variants){0};
        LIST_PUSH(&library->arena, &variants, signature);
    }
    return variants;
}

static Match match_in_recipe(KernelLibrary *library, const Recipe *recipe, const char *name)
{
    Match match = {0};
    if (!recipe)
        return match;
    for (size_t i = 0; i < G_N_ELEMENTS(recipe->inputs); i++)
        add_match(library, &match, match_in_recipe(library, recipe->inputs[i], name));
    const Compilation *compilation = recipe_compilation(library, recipe);
    if (!compilation)
        return match;
    for (uint32_t i = 0; compilation->unit && i < compilation->unit->functions.count; i++) {
        const IrFunction *function = compilation->unit->functions.items[i];
        if (!function->is_kernel || !pattern_matches(name, function->name))
            continue;
        const Signature *signature = signature_of(library, compilation, function);
        add_match(library, &match,
                  (Match){1, signature, !signature,
                          signature ? (Variants){0} : variants_of(library, recipe, function)});
    }
    // The compiler may not have got as far as the definition, or have taken another branch.
    const Token *definition =
        match.count ? NULL : outline_find(&compilation->outline, name, is_defined_here, NULL);
    if (!definition)
        return match;
    const Recipe *enabled = recipe_that_enables(library, recipe, definition);
    return enabled ? match_in_recipe(library, enabled, name) : (Match){1, .is_untrusted = true};
}

static bool is_whole_source(KernelLibrary *library, const Recipe *recipe)
{
    if (!recipe || recipe->kind != RECIPE_SOURCE || recipe->listing->has_gaps)
        return false;
    const IrUnit *unit = recipe_compilation(library, recipe)->unit;
    for (uint32_t i = 0; unit && i < unit->errors.count; i++)
        if (unit->errors.items[i].is_missing_header)
            return false;
    return true;
}

// The options count only where the parameters need them, so that builds which differ in other ways share
// one signature.
static Match match_in_candidate(KernelLibrary *library, Candidate candidate, const Recipe *program,
                                const char *name)
{
    Arena scratch = {0};
    TextPiece piece = {PIECE_FILE, .path = text_of_bytes(&scratch, candidate.file, strlen(candidate.file))};
    if (candidate.literal)
        piece = (TextPiece){PIECE_BYTES, candidate.literal->string->bytes, candidate.literal->string->length,
                            candidate.literal};
    const Text *text = text_of_piece(&scratch, piece);
    const Recipe *fragment =
        recipe_of_source(library, RECIPE_FRAGMENT, &(Anchors){{candidate.file}}, &text, 1);
    arena_clear(&scratch);

    Match match = match_in_recipe(library, fragment, name);
    if ((match.signature && signature_is_complete(match.signature)) || !program ||
        program->kind != RECIPE_SOURCE || !program->options.defines.count)
        return match;
    return match_in_recipe(library, recipe_with_options(library, fragment, program->option_text), name);
}

static Match match_in_tree(KernelLibrary *library, const Recipe *program, const char *name,
                           const Anchors *callers)
{
    Anchors anchors = *callers;
    for (size_t i = 0; program && program->anchors.files[i]; i++)
        anchors_add(&anchors, program->anchors.files[i]);
    LIST_PUSH(&library->arena, &library->sought, name);
    const Candidates *all = catalogue_find(library->finder.catalogue, name);

    Candidate nearest[MAX_CANDIDATES];
    unsigned best = 1, count = 0;
    for (uint32_t i = 0; i < all->list.count; i++) {
        unsigned nearness = finder_nearness(&library->finder, &anchors, all->list.items[i].file);
        if (nearness > best)
            count = 0;
        best = MAX(best, nearness);
        if (nearness == best && count++ < MAX_CANDIDATES)
            nearest[count - 1] = all->list.items[i];
    }
    if (count > MAX_CANDIDATES)
        return (Match){count};
    Match match = {0};
    for (unsigned i = 0; i < count; i++)
        add_match(library, &match, match_in_candidate(library, nearest[i], program, name));
    return match;
}

static const char *reason_for(KernelLibrary *library, const Recipe *recipe, const Binding *binding,
                              Match match)
{
    Arena *arena = &library->arena;
    const char *name = binding->name;
    if (!name)
        return "the kernel's name is not known until the program runs; use cldiag --run";
    if (binding->is_absent)
        return arena_printf(arena, "its program has no kernel '%s'", name);
    if (match.is_untrusted)
        return arena_printf(arena,
                            "the parameters of '%s' depend on code that does not parse, or on macros "
                            "that are not known until the program runs; use cldiag --run",
                            name);
    if (match.count)
        return arena_printf(arena,
                            "its program's source was not followed, and %u kernels named '%s' differ; "
                            "exclude the other files, or use cldiag --run",
                            match.count, name);
    if (recipe && recipe->listing && recipe->listing->missing_path)
        return arena_printf(arena,
                            "kernel '%s' is in '%s', which was not found; name its folder with --kernels",
                            name, recipe->listing->missing_path);
    return arena_printf(
        arena, "the source of kernel '%s' was not found; name its file or folder with --kernels", name);
}

// One for each signature, so that kernels which mean the same have one identity.
static const Binding *binding_to(KernelLibrary *library, const Signature *signature, const char *name)
{
    const void **binding = memo_of_pair(library, KEY_MATCH, signature, name);
    if (!*binding)
        *binding = arena_copy(&library->arena, &(Binding){library, name, signature}, sizeof(Binding));
    return *binding;
}

static const Binding *find_binding(KernelLibrary *library, const Recipe *recipe, const char *name,
                                   const Anchors *anchors)
{
    Binding binding = {library, pattern_is_known(name) ? name : NULL};
    bool is_whole = is_whole_source(library, recipe);
    Match match = binding.name || is_whole ? match_in_recipe(library, recipe, name) : (Match){0};
    if (binding.name && !match.count && !is_whole)
        match = match_in_tree(library, recipe, name, anchors);
    if (match.signature)
        return binding_to(library, match.signature, match.count == 1 ? match.signature->name : binding.name);

    binding.is_absent = binding.name && is_whole && compilation_lacks_kernel(recipe->compilation, name);
    binding.variants = match.variants;
    binding.shortfall = !binding.name ? SHORTFALL_KERNEL
                        : match.count ? SHORTFALL_PARAMETERS
                                      : SHORTFALL_SOURCE;
    binding.reason = reason_for(library, recipe, &binding, match);
    return arena_copy(&library->arena, &binding, sizeof binding);
}

const Binding *recipe_bind(KernelLibrary *library, const Recipe *recipe, const char *name,
                           const Anchors *anchors)
{
    name = g_intern_string(name);
    GByteArray *key = key_new(KEY_BINDING);
    key_add_pointer(key, recipe);
    key_add_pointer(key, name);
    key_add_anchors(key, anchors);
    const void **binding = library_memo(library, key);
    if (!*binding)
        *binding = find_binding(library, recipe, name, anchors);
    return *binding;
}

const Binding *binding_join(const Binding *a, const Binding *b)
{
    if (a == b || !a || !b || !a->signature || !b->signature)
        return a == b ? a : NULL;
    const Signature *both = merged(a->library, a->signature, b->signature);
    return both ? binding_to(a->library, both, a->name == b->name ? a->name : NULL) : NULL;
}
