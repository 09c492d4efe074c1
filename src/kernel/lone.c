#include "kernel/lone.h"

#include "kernel/state.h"

uint32_t count_kernels(Slice text)
{
    uint32_t count = 0;
    Lexer lexer = lexer_new(text);
    for (Lexeme lexeme; (lexeme = lexer_next(&lexer)).kind;)
        count += lexeme_is(lexeme, "kernel") || lexeme_is(lexeme, "__kernel");
    return count;
}

static BuildOptions options_of_flags(Arena *arena, char *const *flags)
{
    BuildOptions options = {0};
    for (char *const *flag = flags; flag && *flag; flag++) {
        if (g_str_has_prefix(*flag, "-cl-std="))
            options.standard = *flag + strlen("-cl-std=");
        bool is_macro = g_str_has_prefix(*flag, "-D");
        if ((!is_macro && !g_str_has_prefix(*flag, "-I")) || (!(*flag)[2] && !flag[1]))
            continue;
        const char *operand = (*flag)[2] ? *flag + 2 : *++flag, *equals = strchr(operand, '=');
        if (is_macro)
            LIST_PUSH(
                arena, &options.defines,
                (Define){arena_strndup(arena, operand, strcspn(operand, "=")), equals ? equals + 1 : "1"});
        else
            LIST_PUSH(arena, &options.include_dirs, path_in(NULL, operand));
    }
    return options;
}

static const Compilation *compile(KernelLibrary *library, const char *file, TextPiece piece,
                                  char *const *flags, bool is_fragment)
{
    Arena *arena = &library->arena;
    Listing *listing = ARENA_NEW(arena, Listing);
    *listing = listing_new(arena, library->finder.sources, path_parent(file), &piece, 1);
    BuildOptions options = options_of_flags(arena, flags);
    Compilation *compilation =
        compilation_new(arena, &library->finder, &(Anchors){{file}}, listing, &options, is_fragment);
    LIST_PUSH(arena, &library->compilations, compilation);
    return compilation;
}

static void add_gap(Arena *arena, LoneFile *lone, Span span, const char *subject)
{
    const IrUnit *unit = lone->compilation->unit;
    const char *cause = !unit                ? "the parser failed"
                        : unit->errors.count ? unit->errors.items[0].message
                                             : "it depends on macros that are not known";
    const char *reason =
        arena_printf(arena, "%s was not checked: %s; give its options with -D and -I", subject, cause);
    LIST_PUSH(arena, &lone->gaps, (Gap){span, reason});
}

LoneFile lone_file_read(KernelLibrary *library, const char *file, char *const *flags, bool is_named)
{
    Arena *arena = &library->arena;
    TextPiece piece = {PIECE_FILE, file};
    LoneFile lone = {compile(library, file, piece, flags, !is_named)};
    if (is_named && !compilation_lacks_something(lone.compilation))
        lone.error = compilation_certain_error(lone.compilation);
    if (is_named && !lone.error && (!lone.compilation->unit || lone.compilation->unit->errors.count))
        lone.compilation = compile(library, file, piece, flags, true);
    if (!lone.error)
        lone.error = compilation_own_error(lone.compilation);

    const IrUnit *unit = lone.compilation->unit;
    for (uint32_t i = 0; unit && i < unit->functions.count; i++) {
        const IrFunction *function = unit->functions.items[i];
        if (!function->is_kernel || !function->body || function->span.file != file)
            continue;
        const Signature *signature = signature_read(arena, lone.compilation, function);
        if (signature && signature->usage)
            LIST_PUSH(arena, &lone.kernels, signature);
        else
            add_gap(arena, &lone, function->span, arena_printf(arena, "kernel '%s'", function->name));
    }
    if (!lone.kernels.count && !lone.gaps.count && count_kernels(source_file(library->finder.sources, file)))
        add_gap(arena, &lone, (Span){.file = file}, "the file");
    return lone;
}

void lone_string_read(KernelLibrary *library, const IrNode *literal, LoneFile *lone)
{
    TextPiece piece = {PIECE_BYTES, literal->string->bytes, literal->string->length, literal};
    const Compilation *compilation = compile(library, literal->span.file, piece, NULL, true);
    const IrUnit *unit = compilation->unit;
    for (uint32_t i = 0; unit && !unit->errors.count && i < unit->functions.count; i++) {
        const IrFunction *function = unit->functions.items[i];
        bool is_own =
            function->is_kernel && function->body && function->span.file == compilation->listing->name;
        const Signature *signature = is_own ? signature_read(&library->arena, compilation, function) : NULL;
        if (signature && signature->usage)
            LIST_PUSH(&library->arena, &lone->kernels, signature);
    }
}
