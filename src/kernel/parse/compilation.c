#include "kernel/parse/compilation.h"

enum { MAX_GUESSING_ROUNDS = 4 };

// What stands in for a macro of unknown value, so that the code around it can be parsed.
#define STAND_IN_TYPE "float"
#define STAND_IN_NUMBER "16"

typedef struct {
    Compilation *compilation;
    const Finder *finder;
    GPtrArray *flags;
} Parser;

static IrUnit *parse(const Parser *parser, const char *standard)
{
    const Listing *listing = parser->compilation->listing;
    g_ptr_array_add(parser->flags, g_strconcat("-cl-std=", standard, NULL));
    IrUnit *unit = project_parse_kernel(parser->finder->project, parser->finder->dependencies, listing->name,
                                        (Slice){listing->text, listing->length},
                                        (const char *const *)parser->flags->pdata);
    g_ptr_array_set_size(parser->flags, parser->flags->len - 1);
    return unit;
}

static void replace_unit(Compilation *compilation, IrUnit *unit)
{
    ir_unit_free((IrUnit *)compilation->unit);
    compilation->unit = unit;
}

static bool is_used_as_type(const Token *token, const void *unused)
{
    (void)unused;
    static const char *const before_types[] = {"typedef", "const",      "__global", "global", "__local",
                                               "local",   "__constant", "constant", NULL};
    if (token[-1].kind == LEXEME_DIRECTIVE)
        return false;
    return token[1].kind == LEXEME_NAME || (token[-1].name && g_strv_contains(before_types, token[-1].name));
}

static void add_stand_in(Parser *parser, const char *name, bool is_type)
{
    g_ptr_array_add(parser->flags,
                    g_strconcat("-D", name, "=", is_type ? STAND_IN_TYPE : STAND_IN_NUMBER, NULL));
    doubts_suspect(&parser->compilation->doubts, name);
}

static void add_macro(Parser *parser, Define define)
{
    const char *name = g_intern_string(define.name);
    doubts_define(&parser->compilation->doubts, name);
    if (define.value)
        g_ptr_array_add(parser->flags, g_strconcat("-D", name, "=", define.value, NULL));
    else
        add_stand_in(parser, name, outline_find(&parser->compilation->outline, name, is_used_as_type, NULL));
}

static bool is_overridden(const BuildOptions *options, uint32_t index)
{
    for (uint32_t later = index + 1; later < options->defines.count; later++)
        if (g_str_equal(options->defines.items[later].name, options->defines.items[index].name))
            return true;
    return false;
}

const char *error_subject(const IrError *error, const char *opening)
{
    if (!g_str_has_prefix(error->message, opening) ||
        !g_str_has_prefix(error->message + strlen(opening), " '"))
        return NULL;
    const char *name = error->message + strlen(opening) + strlen(" '");
    return slice_name((Slice){name, strcspn(name, "'")});
}

bool is_in_capitals(const char *name)
{
    return !strpbrk(name, G_CSET_a_2_z);
}

static bool looks_like_a_constant(const Compilation *compilation, const IrError *error, const char *name)
{
    const Token *token = outline_tokens(&compilation->outline, error->span).begin;
    if (token && token->name == name && token[1].mark == '(')
        return false;
    return is_in_capitals(name) || strstr(name, GAP_NAME);
}

const char *missing_name(const IrError *error)
{
    const char *type = error_subject(error, "unknown type name");
    return type ? type : error_subject(error, "use of undeclared identifier");
}

// Supplies the types and constants that the unknown parts of the program must define. False for none.
static bool guess_missing_macros(Parser *parser)
{
    Compilation *compilation = parser->compilation;
    guint before = parser->flags->len;
    for (uint32_t i = 0; i < compilation->unit->errors.count; i++) {
        const IrError *error = &compilation->unit->errors.items[i];
        const char *type = error_subject(error, "unknown type name"), *name = missing_name(error);
        if (name && !g_hash_table_contains(compilation->doubts.names, name) &&
            (type || looks_like_a_constant(compilation, error, name)))
            add_stand_in(parser, name,
                         type || outline_find(&compilation->outline, name, is_used_as_type, NULL));
    }
    return parser->flags->len > before;
}

static bool has_errors(const IrUnit *unit)
{
    return unit && unit->errors.count;
}

// A name in capitals is a missing macro. Any other may be one that OpenCL C 2.0 has.
static bool may_lack_built_in(const IrUnit *unit)
{
    for (uint32_t i = 0; i < unit->errors.count; i++) {
        const char *name = missing_name(&unit->errors.items[i]);
        if (name &&
            (!is_in_capitals(name) || g_str_has_prefix(name, "CLK_") || g_str_has_prefix(name, "ATOMIC_")))
            return true;
    }
    return false;
}

static void supply_macros(Parser *parser, const char *standard)
{
    Compilation *compilation = parser->compilation;
    for (uint32_t i = 0; compilation->unit && i < compilation->unit->errors.count; i++)
        compilation->doubts.is_open |= compilation->unit->errors.items[i].is_missing_header;
    for (int round = 0; round < MAX_GUESSING_ROUNDS && compilation->doubts.is_open; round++) {
        if (!has_errors(compilation->unit) || !guess_missing_macros(parser))
            break;
        replace_unit(compilation, parse(parser, standard));
    }
}

static void parse_with_recovery(Parser *parser, const char *asked_standard)
{
    Compilation *compilation = parser->compilation;
    const char *standard = asked_standard ? asked_standard : "CL1.2";
    compilation->unit = parse(parser, standard);
    if (has_errors(compilation->unit) && !may_lack_built_in(compilation->unit))
        supply_macros(parser, standard);
    // Some drivers take OpenCL C 2.0 without being asked.
    if (!asked_standard && has_errors(compilation->unit)) {
        IrUnit *later = parse(parser, "CL2.0");
        if (later && later->errors.count < compilation->unit->errors.count) {
            replace_unit(compilation, g_steal_pointer(&later));
            standard = "CL2.0";
        }
        ir_unit_free(later);
    }
    supply_macros(parser, standard);
}

static void mark_errors(Compilation *compilation)
{
    for (uint32_t i = 0; compilation->unit && i < compilation->unit->errors.count; i++) {
        const IrError *error = &compilation->unit->errors.items[i];
        Token *token = outline_tokens(&compilation->outline, error->span).begin;
        if (token && !error->is_missing_header)
            token->is_faulty = true;
    }
}

Compilation *compilation_new(Arena *arena, const Finder *finder, const Anchors *anchors,
                             const Listing *listing, const BuildOptions *options, bool is_fragment)
{
    Compilation *compilation = ARENA_NEW(arena, Compilation);
    compilation->listing = listing;
    compilation->numbers = number_pool_new();
    doubts_init(&compilation->doubts);
    compilation->doubts.is_open = options->is_open || listing->has_gaps || is_fragment;
    compilation->is_given_whole = !compilation->doubts.is_open;

    Outline *outline = &compilation->outline;
    for (uint32_t i = 0; i < options->include_dirs.count; i++) {
        const char *folder = finder_find_folder(finder, anchors, options->include_dirs.items[i]);
        if (folder)
            LIST_PUSH(arena, &outline->include_dirs, folder);
    }
    outline_read(outline, arena, finder, anchors, listing);

    g_autoptr(GPtrArray) flags = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    Parser parser = {compilation, finder, flags};
    for (uint32_t i = 0; i < outline->include_dirs.count; i++)
        g_ptr_array_add(flags, g_strconcat("-I", outline->include_dirs.items[i], NULL));
    for (uint32_t i = 0; i < options->defines.count; i++)
        if (!is_overridden(options, i))
            add_macro(&parser, options->defines.items[i]);
    for (uint32_t i = 0; i < options->undefined.count; i++) {
        doubts_define(&compilation->doubts, options->undefined.items[i]);
        // Clang has extensions of its own, which a device may lack.
        if (g_str_has_prefix(options->undefined.items[i], "cl_"))
            g_ptr_array_add(flags, g_strconcat("-U", options->undefined.items[i], NULL));
    }
    if (strstr(listing->text, GAP_NAME))
        add_stand_in(&parser, GAP_NAME, false);

    const char *standard = options->standard;
    if (!standard && g_str_has_suffix(listing->name, ".clcpp"))
        standard = "CLC++";
    compilation->is_cxx = standard && strchr(standard, '+');
    parse_with_recovery(&parser, standard);
    mark_errors(compilation);
    doubts_find(&compilation->doubts, outline);
    return compilation;
}

void compilation_clear(Compilation *compilation)
{
    replace_unit(compilation, NULL);
    doubts_clear(&compilation->doubts);
    number_pool_free(compilation->numbers);
}

Doubt compilation_doubt(const Compilation *compilation, Span span)
{
    TokenRange range = outline_tokens(&compilation->outline, span);
    return doubt_of_tokens(&compilation->doubts, range.begin, range.end);
}

bool compilation_in_doubtful_branch(const Compilation *compilation, Span span)
{
    const Token *token = outline_tokens(&compilation->outline, span).begin;
    return token && token->in_doubtful_branch;
}
