// Binds a kernel's name to its definition: through its program, or failing that through the tree.
#include "kernel/parse/switches.h"
#include "kernel/state.h"

enum { MOST_FILES = 16 }; // past this many equally near files that define a name, none is parsed
enum { NAMED = 1 << 30 }; // added to the nearness of a file that the host names

// The definitions that a name may mean.
typedef struct {
    uint32_t count;
    bool is_untrusted; // the parameters of one are in doubt
    bool is_too_many;
    Signatures signatures;
} Match;

static const void **memo_of_pair(KernelLibrary *library, KeyKind kind, const void *first, const void *second)
{
    GByteArray *key = key_new(kind);
    key_add_pointer(key, first);
    key_add_pointer(key, second);
    return library_memo(library, key);
}

// Makes room, by having one candidate stand for all that take the same arguments.
static void fold_alike(KernelLibrary *library, Signatures *all)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < all->count; i++) {
        uint32_t same = 0;
        while (same < kept && !signatures_are_alike(all->items[same], all->items[i]))
            same++;
        if (same == kept)
            all->items[kept++] = all->items[i];
        else if (all->items[same]->name)
            all->items[same] =
                signature_merge(&library->arena, (const Signature *[]){all->items[same], all->items[i]}, 2);
    }
    all->count = kept;
}

static void add_signature(KernelLibrary *library, Match *match, const Signature *signature)
{
    for (uint32_t i = 0; i < match->signatures.count; i++)
        if (match->signatures.items[i] == signature)
            return;
    match->is_untrusted |= !signature;
    if (match->signatures.count == MOST_CANDIDATES && !match->is_too_many)
        fold_alike(library, &match->signatures);
    match->is_too_many |= match->signatures.count == MOST_CANDIDATES;
    if (signature && !match->is_too_many)
        LIST_PUSH(&library->arena, &match->signatures, signature);
}

static void add_match(KernelLibrary *library, Match *match, Match more)
{
    match->count += more.count;
    match->is_untrusted |= more.is_untrusted;
    match->is_too_many |= more.is_too_many;
    for (uint32_t i = 0; i < more.signatures.count; i++)
        add_signature(library, match, more.signatures.items[i]);
}

static bool is_usable(Match match)
{
    return match.signatures.count && !match.is_untrusted && !match.is_too_many;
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

static const IrFunction *kernel_named(const Compilation *compilation, const char *name)
{
    for (uint32_t i = 0; compilation->unit && i < compilation->unit->functions.count; i++)
        if (compilation->unit->functions.items[i]->is_kernel &&
            compilation->unit->functions.items[i]->name == name)
            return compilation->unit->functions.items[i];
    return NULL;
}

// The kernel under each setting of the switches that its parameters depend on. `definition` may be NULL.
static Match match_each_build(KernelLibrary *library, const Recipe *recipe, const char *name,
                              const Token *definition)
{
    Match match = {1};
    g_autoptr(GPtrArray) settings =
        definition ? parameter_settings(recipe->compilation, definition, MOST_CANDIDATES) : NULL;
    for (guint i = 0; settings && i < settings->len && !match.is_untrusted; i++) {
        g_autofree char *options = g_strconcat(recipe->option_text, settings->pdata[i], NULL);
        const Compilation *build = recipe_compilation(library, recipe_with_options(library, recipe, options));
        const IrFunction *kernel = kernel_named(build, name);
        // A build that the source does not provide for may lack the kernel, or a macro in its head.
        if (kernel && !compilation_has_error_in_head(build, kernel))
            add_signature(library, &match, signature_of(library, build, kernel));
    }
    match.is_untrusted |= !match.signatures.count;
    return match;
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
    bool is_known = pattern_is_known(name);
    for (uint32_t i = 0; compilation->unit && i < compilation->unit->functions.count; i++) {
        const IrFunction *function = compilation->unit->functions.items[i];
        if (!function->is_kernel ||
            (is_known ? function->name != name : !pattern_matches(name, function->name)))
            continue;
        const Signature *signature = signature_of(library, compilation, function);
        const Token *head = outline_tokens(&compilation->outline, function->span).begin;
        add_match(library, &match,
                  signature ? (Match){1, .signatures = {&signature, 1}}
                            : match_each_build(library, recipe, function->name, head));
    }
    // The compiler may not have got as far as the definition, or have taken another branch.
    const Token *definition =
        match.count ? NULL : outline_find(&compilation->outline, name, is_defined_here, NULL);
    if (!definition)
        return match;
    const Recipe *enabled = recipe_that_enables(library, recipe, definition);
    return enabled ? match_in_recipe(library, enabled, name)
                   : match_each_build(library, recipe, name, definition);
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
    if ((is_usable(match) && match.signatures.count == 1 &&
         signature_is_complete(match.signatures.items[0])) ||
        !program || program->kind != RECIPE_SOURCE || !program->options.defines.count)
        return match;
    return match_in_recipe(library, recipe_with_options(library, fragment, program->option_text), name);
}

static Candidates seek(KernelLibrary *library, const char *name)
{
    LIST_PUSH(&library->arena, &library->sought, name);
    return catalogue_find(library->finder.catalogue, &library->arena, name);
}

// A template numbers the copies of a kernel: "copy_3" is its "copy_". NULL where none has such a kernel.
static const char *name_in_template(KernelLibrary *library, const char *name)
{
    Slice stem = {name, strlen(name)};
    while (stem.length && g_ascii_isdigit(name[stem.length - 1]))
        stem.length--;
    Candidates all = name[stem.length] ? seek(library, slice_name(stem)) : (Candidates){0};
    return all.list.count && all.list.items[0].is_template ? slice_name(stem) : NULL;
}

static Match match_in_tree(KernelLibrary *library, const Recipe *program, const char *name,
                           const Anchors *callers)
{
    Anchors anchors = *callers;
    for (size_t i = 0; program && program->anchors.files[i]; i++)
        anchors_add(&anchors, program->anchors.files[i]);
    Candidates all = seek(library, name);

    Candidate nearest[MOST_FILES];
    unsigned best = 1, count = 0;
    for (uint32_t i = 0; i < all.list.count; i++) {
        unsigned nearness = finder_nearness(&library->finder, &anchors, all.list.items[i].file);
        if (nearness && all.list.count > 1 && pattern_is_known(name) &&
            finder_is_named(&library->finder, &anchors, all.list.items[i].file))
            nearness |= NAMED;
        if (nearness > best)
            count = 0;
        best = MAX(best, nearness);
        if (nearness == best && count++ < MOST_FILES)
            nearest[count - 1] = all.list.items[i];
    }
    if (count > MOST_FILES)
        return (Match){count, .is_too_many = true};
    Match match = {0};
    // A namesake beside another `main` may be that program's: a binary may be made from another language, and
    // a file with its own `main` may be a port.
    bool may_be_foreign = anchors.files[0] && best != UINT_MAX &&
                          ((program && program->kind == RECIPE_BINARY) ||
                           catalogue_has_main(library->finder.catalogue, anchors.files[0]));
    for (unsigned i = 0; i < count; i++)
        if (may_be_foreign &&
            catalogue_has_nearer_main(library->finder.catalogue, nearest[i].file, anchors.files[0]))
            return (Match){0};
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
                            "its program's source was not followed, and %u files have a kernel named '%s'; "
                            "exclude the other files, or use cldiag --run",
                            match.count, name);
    if (recipe && recipe->listing && recipe->listing->missing_path)
        return arena_printf(arena,
                            "kernel '%s' is in '%s', which was not found; name its folder with --kernels",
                            name, recipe->listing->missing_path);
    return arena_printf(
        arena, "the source of kernel '%s' was not found; name its file or folder with --kernels", name);
}

// One for each list of candidates, so that kernels which mean the same have one identity.
static const Binding *binding_to(KernelLibrary *library, Signatures candidates)
{
    GByteArray *key = key_new(KEY_MATCH);
    const char *name = candidates.items[0]->name;
    for (uint32_t i = 0; i < candidates.count; i++) {
        key_add_pointer(key, candidates.items[i]);
        name = candidates.items[i]->name == name ? name : NULL;
    }
    const void **known = library_memo(library, key);
    if (*known)
        return *known;
    Arena *arena = &library->arena;
    candidates.items = arena_copy(arena, candidates.items, candidates.count * sizeof(void *));
    const Signature *common = candidates.count == 1
                                  ? candidates.items[0]
                                  : signature_merge(arena, candidates.items, candidates.count);
    return *known = arena_copy(arena, &(Binding){library, name, common, .candidates = candidates},
                               sizeof(Binding));
}

// A part of a name tells as much as a whole one, if it is long enough.
static bool is_telling(const char *name)
{
    enum { SHORTEST_PART = 5 };
    size_t longest = 0;
    for (const char *part = name; *part; part++)
        longest = MAX(longest, strcspn(part, (char[]){GAP, 0}));
    return pattern_is_known(name) || longest >= SHORTEST_PART;
}

// A small program that is told its file and its kernel is most likely meant for those that lie beside it.
static bool reads_one_beside_it(KernelLibrary *library, const Recipe *recipe, const Anchors *anchors)
{
    return recipe && recipe->kind == RECIPE_SOURCE && recipe->listing->missing_path && anchors->files[0] &&
           !anchors->files[1] && catalogue_has_main(library->finder.catalogue, anchors->files[0]);
}

static const Binding *find_binding(KernelLibrary *library, const Recipe *recipe, const char *name,
                                   const Anchors *anchors)
{
    Binding binding = {library, pattern_is_known(name) ? name : NULL};
    bool is_whole = is_whole_source(library, recipe);
    Match match = is_telling(name) || is_whole ? match_in_recipe(library, recipe, name) : (Match){0};
    // The unknown parts of a source may have other kernels that fit a pattern.
    if (!is_whole && (is_telling(name) || reads_one_beside_it(library, recipe, anchors)) &&
        (!match.count || !binding.name))
        add_match(library, &match, match_in_tree(library, recipe, name, anchors));
    const char *stem = is_whole || match.count ? NULL : name_in_template(library, name);
    if (stem)
        match = match_in_tree(library, recipe, stem, anchors);
    if (is_usable(match))
        return binding_to(library, match.signatures);

    binding.is_absent = binding.name && is_whole && compilation_lacks_kernel(recipe->compilation, name);
    binding.shortfall = !binding.name ? SHORTFALL_KERNEL
                        : match.count ? SHORTFALL_PARAMETERS
                                      : SHORTFALL_SOURCE;
    binding.reason = reason_for(library, recipe, &binding, match);
    return arena_copy(&library->arena, &binding, sizeof binding);
}

const Binding *recipe_bind(KernelLibrary *library, const Recipe *recipe, const char *name,
                           const Anchors *anchors)
{
    // On Xilinx's FPGAs, "add:{add_1}" is one of the compute units of kernel "add".
    const char *unit = strstr(name, ":{");
    name = slice_name((Slice){name, unit ? (size_t)(unit - name) : strlen(name)});
    GByteArray *key = key_new(KEY_BINDING);
    key_add_pointer(key, recipe);
    key_add_pointer(key, name);
    key_add_anchors(key, anchors);
    const void **binding = library_memo(library, key);
    if (!*binding)
        *binding = find_binding(library, recipe, name, anchors);
    return *binding;
}

const Binding *binding_subset(const Binding *binding, uint64_t chosen)
{
    GByteArray *key = key_new(KEY_SUBSET);
    key_add_pointer(key, binding);
    g_byte_array_append(key, (const guint8 *)&chosen, sizeof chosen);
    const void **subset = library_memo(binding->library, key);
    if (*subset)
        return *subset;
    Signatures candidates = {(const Signature *[MOST_CANDIDATES]){binding->signature}};
    for (uint32_t i = 0; i < binding->candidates.count; i++)
        if (chosen >> i & 1)
            candidates.items[candidates.count++] = binding->candidates.items[i];
    return *subset = binding_to(binding->library, candidates);
}

const Binding *binding_join(const Binding *a, const Binding *b)
{
    if (a == b || !a || !b || !a->signature || !b->signature)
        return a == b ? a : NULL;
    const void **both = memo_of_pair(a->library, KEY_JOIN, a, b);
    if (*both)
        return *both;
    Match match = {0};
    add_match(a->library, &match, (Match){.signatures = a->candidates});
    add_match(a->library, &match, (Match){.signatures = b->candidates});
    return *both = is_usable(match) ? binding_to(a->library, match.signatures) : NULL;
}
