// Interns recipes by their content, and compiles each at most once.
#include "kernel/state.h"

enum { MOST_COMPILED_NODES = 200000 }; // for all builds of one source; about a second

static const char unknown_options[] = {GAP, '\0'};

// The file that spells a path says best where it leads. "" where there is no such file.
static const char *find_file(KernelLibrary *library, const Anchors *callers, const Text *path)
{
    Anchors anchors = {0};
    if (path && path->count && path->pieces[0].literal)
        anchors_add(&anchors, path->pieces[0].literal->span.file);
    for (const char *const *caller = callers->files; *caller; caller++)
        anchors_add(&anchors, *caller);

    g_autofree char *pattern = pattern_of_text(path);
    GByteArray *key = key_new(KEY_FILE);
    key_add_anchors(key, &anchors);
    key_add_string(key, pattern);
    const void **file = library_memo(library, key);
    if (!*file)
        *file = finder_find_file(&library->finder, &anchors, pattern);
    if (!*file)
        *file = "";
    return *file;
}

// Gives the piece as listing_new() wants it.
static TextPiece add_piece(KernelLibrary *library, GByteArray *key, const Anchors *anchors, TextPiece piece)
{
    if (piece.kind == PIECE_FILE) {
        const char *file = find_file(library, anchors, piece.path);
        piece.bytes = *file ? file : NULL;
    }
    key_add_pointer(
        key, GSIZE_TO_POINTER(piece.kind == PIECE_BYTES ? piece.length + PIECE_UNKNOWN + 1 : piece.kind));
    if (piece.kind == PIECE_BYTES && !piece.literal)
        g_byte_array_append(key, (const guint8 *)piece.bytes, piece.length);
    else if (piece.kind != PIECE_UNKNOWN)
        key_add_pointer(key, piece.bytes);
    return piece;
}

static Recipe *new_recipe(KernelLibrary *library, Recipe recipe, const char *options)
{
    recipe.option_text = arena_strndup(&library->arena, options, strlen(options));
    recipe.options = build_options_parse(&library->arena, options);
    recipe.compilation = NULL;
    return arena_copy(&library->arena, &recipe, sizeof recipe);
}

static const Listing *new_listing(KernelLibrary *library, const Anchors *anchors, const GArray *pieces)
{
    const Finder *finder = &library->finder;
    const char *folder =
        finder->run_folder || !anchors->files[0] ? finder->run_folder : path_parent(anchors->files[0]);
    Listing listing =
        listing_new(&library->arena, finder->sources, folder, (const TextPiece *)pieces->data, pieces->len);
    if (finder->run_folder && pieces->len && !listing.parts.items[0].file) {
        listing.shown_as =
            g_intern_string(arena_printf(&library->arena, "<kernel source %u>", ++library->run_sources));
        sources_overlay(finder->sources, (Overlay){listing.shown_as, {listing.text, listing.length}});
        listing.origin = origin_find(&library->arena, library->origins, finder, anchors,
                                     (Slice){listing.text, listing.length});
    }
    return arena_copy(&library->arena, &listing, sizeof listing);
}

const Recipe *recipe_of_source(KernelLibrary *library, RecipeKind kind, const Anchors *anchors,
                               const Text *const *texts, uint32_t count)
{
    GByteArray *key = key_new(KEY_SOURCE);
    key_add_pointer(key, GSIZE_TO_POINTER(kind));
    key_add_anchors(key, anchors);
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(TextPiece));
    for (uint32_t t = 0; t < count; t++) {
        for (uint32_t i = 0; i < (texts[t] ? texts[t]->count : 1); i++) {
            TextPiece piece =
                add_piece(library, key, anchors, texts[t] ? texts[t]->pieces[i] : (TextPiece){PIECE_UNKNOWN});
            g_array_append_val(pieces, piece);
        }
    }
    const void **recipe = library_memo(library, key);
    if (!*recipe)
        *recipe = new_recipe(library, (Recipe){kind, *anchors, new_listing(library, anchors, pieces)},
                             unknown_options);
    return *recipe;
}

const Recipe *recipe_of_binary(KernelLibrary *library, const Anchors *anchors)
{
    GByteArray *key = key_new(KEY_BINARY);
    key_add_anchors(key, anchors);
    const void **recipe = library_memo(library, key);
    if (!*recipe)
        *recipe = new_recipe(library, (Recipe){RECIPE_BINARY, *anchors}, unknown_options);
    return *recipe;
}

const Recipe *recipe_of_link(KernelLibrary *library, const Recipe *first, const Recipe *second)
{
    GByteArray *key = key_new(KEY_LINK);
    key_add_pointer(key, first);
    key_add_pointer(key, second);
    const void **recipe = library_memo(library, key);
    if (!*recipe)
        *recipe = new_recipe(library, (Recipe){RECIPE_LINK, .inputs = {first, second}}, unknown_options);
    return *recipe;
}

const Recipe *recipe_with_options(KernelLibrary *library, const Recipe *recipe, const char *pattern)
{
    GByteArray *key = key_new(KEY_OPTIONS);
    key_add_pointer(key, recipe->listing ? (const void *)recipe->listing : recipe);
    key_add_string(key, pattern);
    const void **built = library_memo(library, key);
    if (!*built)
        *built = strcmp(pattern, recipe->option_text) == 0 ? recipe : new_recipe(library, *recipe, pattern);
    return *built;
}

static bool has_known_part(const Listing *listing)
{
    for (uint32_t i = 0; i < listing->parts.count; i++)
        if (listing->parts.items[i].file)
            return true;
    return !listing->has_gaps || strchr(listing->text, '{');
}

static bool count_node(const IrNode *node, void *count)
{
    (void)node;
    ++*(size_t *)count;
    return true;
}

static Compilation *compile(KernelLibrary *library, const Recipe *recipe)
{
    Compilation *compilation =
        compilation_new(&library->arena, &library->finder, &recipe->anchors, recipe->listing,
                        &recipe->options, recipe->kind == RECIPE_FRAGMENT);
    LIST_PUSH(&library->arena, &library->compilations, compilation);
    Listing *listing = (Listing *)recipe->listing;
    for (uint32_t i = 0; compilation->unit && i < compilation->unit->functions.count; i++)
        ir_walk(compilation->unit->functions.items[i]->body, count_node, &listing->compiled_nodes);
    return compilation;
}

// Unrolled code takes seconds to compile, and a host may build it in dozens of ways. Past a bound, the build
// with unknown options stands for the rest. A run has only the builds that it made.
const Compilation *recipe_compilation(KernelLibrary *library, const Recipe *recipe)
{
    if (recipe->compilation || !recipe->listing || !has_known_part(recipe->listing))
        return recipe->compilation;
    const Recipe *compiled =
        recipe->listing->compiled_nodes > MOST_COMPILED_NODES && !library->finder.run_folder
            ? recipe_with_options(library, recipe, unknown_options)
            : recipe;
    if (!compiled->compilation)
        ((Recipe *)compiled)->compilation = compile(library, compiled);
    return ((Recipe *)recipe)->compilation = compiled->compilation;
}
