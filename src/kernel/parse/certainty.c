// What is wrong with a program under every compiler and every choice of what we do not know.
#include "kernel/parse/compilation.h"

#include "base/spelling.h"

// Clang is stricter than some drivers, so only errors that none forgives are here.
static const char *const fatal_errors[] = {
    "use of undeclared identifier",
    "use of undeclared label",
    "unknown type name",
    "expected ",
    "extraneous ",
    "unterminated ",
    "invalid preprocessing directive",
    "invalid suffix",
    "no member named",
    "member reference",
    "too few arguments",
    "too many arguments",
    "redefinition of",
    "subscripted value is not",
    "called object type",
    "indirection requires pointer",
    "invalid operands to binary expression",
    "array subscript is not an integer",
    "read-only variable is not assignable",
    "cannot assign to variable",
    "expression is not assignable",
    "vector component access exceeds",
    "illegal vector component name",
    "variable length arrays are not supported",
    "pointer arguments to kernel functions must",
    "struct kernel parameters may not contain pointers",
    "kernel must have void return type",
    "kernel cannot be called 'main'",
    "parameter may not be qualified with an address space",
    "automatic variable qualified with an",
    "function scope variable cannot be declared in global",
    "non-kernel function variable cannot be declared in",
    "'__local' variable cannot have an initializer",
    "no matching function for call to",
    "call to '",
    "passing '__",
    "assigning '__",
    "initializing '__",
    "assigning to '",
    "too few elements in vector",
    "void function '",
    "'break' statement not in",
    "'continue' statement not in",
    "variable in constant address space must",
    "must use 'struct' tag",
    "invalid conversion between ext-vector type",
    "implicit conversions between vector types",
    "statement requires expression of scalar type",
    "variables in the local address space can only be declared in the outermost scope",
    // A kernel has no C library.
    "'stdio.h' file not found",
    "'stdlib.h' file not found",
    "'string.h' file not found",
    "'math.h' file not found",
    NULL,
};

// Built-ins and types that some device has.
static const char *const vendor_prefixes[] = {
    "__",           "cl_",           "CL_",
    "CLK_",         "amd_",          "arm_",
    "img_",         "intel_",        "qcom_",
    "xcl_",         "sub_group",     "work_group",
    "get_sub_",     "atomic",        "atom_",
    "memory_",      "half_",         "asm",
    "image2d_",     "channel",       "pipe",
    "read_channel", "write_channel", "read_pipe",
    "write_pipe",   "dot_",          "async_work_group_copy_",
    "get_kernel_",  "clock_read_",   "bitfield_",
    "bit_reverse",  "NULL",          NULL,
};

// These look like a vendor's, but are left over from a port.
static const char *const cuda_words[] = {"__global__", "__shared__", "__syncthreads", "__device__", NULL};

static bool names_vendor_extension(const Token *token, const void *unused)
{
    (void)unused;
    return token[1].name && !g_str_has_prefix(token[1].name, "cl_khr_") && !token_is(token + 1, "all") &&
           !token_is(token + 1, "cl_amd_fp64") && !token_is(token + 1, "cl_amd_printf");
}

static bool is_in_doubtful_branch(const Token *token, const void *unused)
{
    (void)unused;
    return token->in_doubtful_branch;
}

// Whether the statement around a token holds a name in doubt.
static bool statement_is_in_doubt(const Compilation *compilation, TokenRange range)
{
    const Token *token = range.begin;
    while (token > range.first + 1 && token[-1].mark != ';' && token[-1].mark != '{' && token[-1].mark != '}')
        token--;
    for (; token->kind && (token <= range.begin || (token->mark != ';' && token->mark != '{')); token++)
        if (token->in_doubtful_branch || (token->name && doubt_of_name(&compilation->doubts, token->name)))
            return true;
    return false;
}

// Whether the error is about a built-in or a type that a device may have, and our compiler lacks.
static bool error_names_extension(const IrError *error)
{
    static const char *const openings[] = {"use of undeclared identifier", "unknown type name",
                                           "no matching function for call to"};
    for (size_t i = 0; i < G_N_ELEMENTS(openings); i++) {
        const char *name = error_subject(error, openings[i]);
        // The overloads of the oldest atomics are the same everywhere.
        if (name && (i < 2 || g_str_has_prefix(name, "atomic_fetch") || !g_str_has_prefix(name, "atom")))
            return has_any_prefix(name, vendor_prefixes) && !g_strv_contains(cuda_words, name);
    }
    return false;
}

static bool is_certain(const Compilation *compilation, const IrError *error)
{
    TokenRange range = outline_tokens(&compilation->outline, error->span);
    if (!range.begin || error_names_extension(error) || statement_is_in_doubt(compilation, range))
        return false;
    if (token_is(range.begin, "error") && range.begin->kind == LEXEME_DIRECTIVE)
        return true;
    const char *name = missing_name(error);
    bool is_cuda = name && g_strv_contains(cuda_words, name);
    const char *callee = error_subject(error, "no matching function for call to");
    if (callee && outline_find(&compilation->outline, callee, is_in_doubtful_branch, NULL))
        return false;
    if (name && !is_cuda && outline_find(&compilation->outline, name, is_in_doubtful_branch, NULL))
        return false;
    return has_any_prefix(error->message, fatal_errors) ||
           g_str_has_suffix(error->message, "cannot be used as the type of a kernel parameter");
}

static bool has_doubtful_branch(const Outline *outline)
{
    for (uint32_t i = 0; i < outline->files.count; i++)
        for (const Token *token = outline->files.items[i]->tokens.items; token->kind; token++)
            if (token->in_doubtful_branch)
                return true;
    return false;
}

// Later errors may only follow from the first, and a missing header may explain any that comes after it.
const IrError *compilation_certain_error(const Compilation *compilation)
{
    const IrUnit *unit = compilation->unit;
    if (!unit || !unit->errors.count || !compilation->is_given_whole ||
        outline_find(&compilation->outline, g_intern_string("EXTENSION"), names_vendor_extension, NULL))
        return NULL;
    const IrError *errors = unit->errors.items;
    if (is_certain(compilation, errors))
        return errors;
    // A comment or a directive with no line end swallows a function's head, and the rest fails in any way.
    bool is_outside = g_str_has_prefix(errors->message, "program scope variable") ||
                      g_str_has_suffix(errors->message, "at end of declaration; did you mean '='?") ||
                      g_str_has_prefix(errors->message, "type specifier missing");
    for (uint32_t i = 1; is_outside && i < unit->errors.count && !errors[i].is_missing_header; i++)
        if ((g_str_has_prefix(errors[i].message, "extraneous closing brace") ||
             g_str_has_prefix(errors[i].message, "expected ';' after top level")) &&
            !has_doubtful_branch(&compilation->outline))
            return &errors[i];
    return NULL;
}

static bool asks_for_more(const IrError *error)
{
    static const char *const openings[] = {"use of undeclared identifier", "unknown type name",
                                           "type specifier missing",       "variable has incomplete type",
                                           "incomplete definition",        NULL};
    return error->is_missing_header || has_any_prefix(error->message, openings);
}

bool compilation_lacks_something(const Compilation *compilation)
{
    for (uint32_t i = 0; compilation->unit && i < compilation->unit->errors.count; i++) {
        const IrError *error = &compilation->unit->errors.items[i];
        const Token *token = outline_tokens(&compilation->outline, error->span).begin;
        if (asks_for_more(error) || (token && token->kind == LEXEME_DIRECTIVE))
            return true;
    }
    return false;
}

static bool is_another(const Token *token, const void *known)
{
    return token != known;
}

// A name that is used once, and is one letter off a variable of its function.
static bool is_misspelt(const Compilation *compilation, const IrError *error, const Token *token)
{
    const char *name = error_subject(error, "use of undeclared identifier");
    if (!name || name != token->name || is_in_capitals(name) || strlen(name) < 4 || token[1].mark == '(' ||
        outline_find(&compilation->outline, name, is_another, token))
        return false;
    for (uint32_t f = 0; f < compilation->unit->functions.count; f++) {
        const IrFunction *function = compilation->unit->functions.items[f];
        Span body = function->body ? function->body->span : (Span){0};
        bool is_around =
            body.file == error->span.file && body.begin <= error->span.begin && error->span.begin < body.end;
        for (uint32_t i = 0; is_around && i < function->var_count; i++)
            if (misspelling_distance(name, function->vars[i]->name) == 1)
                return true;
    }
    return false;
}

// A macro that we lack may hold the missing mark, and so may the gap of a template.
static bool is_plain_code(const Token *token)
{
    return token->name ? token->kind == LEXEME_NAME && !is_in_capitals(token->name)
                       : !token->mark || !strchr("%$@#\\", token->mark);
}

const IrError *compilation_own_error(const Compilation *compilation)
{
    const IrUnit *unit = compilation->unit;
    if (!unit || !unit->errors.count || compilation->listing->has_gaps ||
        outline_find(&compilation->outline, g_intern_string("EXTENSION"), names_vendor_extension, NULL))
        return NULL;
    const IrError *error = unit->errors.items;
    const Token *token = outline_tokens(&compilation->outline, error->span).begin;
    if (!token || !token->in_function || !is_certain(compilation, error))
        return NULL;
    bool lacks_mark = g_str_has_prefix(error->message, "expected ';'") &&
                      !compilation_lacks_something(compilation) && is_plain_code(token - 1) &&
                      is_plain_code(token);
    return lacks_mark || is_misspelt(compilation, error, token) ? error : NULL;
}

bool compilation_lacks_kernel(const Compilation *compilation, const char *name)
{
    const IrUnit *unit = compilation->unit;
    const Outline *outline = &compilation->outline;
    if (!unit || unit->errors.count || compilation->listing->has_gaps ||
        outline_find(outline, name, is_in_doubtful_branch, NULL) ||
        (outline->pastes_tokens && has_doubtful_branch(outline)))
        return false;
    for (uint32_t i = 0; i < unit->functions.count; i++) {
        const IrFunction *function = unit->functions.items[i];
        bool may_be_renamed = compilation->doubts.is_open && is_in_capitals(function->name);
        if (function->is_kernel &&
            (function->name == name || may_be_renamed || compilation_doubt(compilation, function->span)))
            return false;
    }
    return true;
}
