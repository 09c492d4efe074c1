// Splits build options into words, and judges only those that the specification defines.
#include "kernel/parse/options.h"

#include "base/spelling.h"

enum { LONGEST_SLIP = 2 };

static const char *const switches[] = {
    "-cl-single-precision-constant",
    "-cl-denorms-are-zero",
    "-cl-fp32-correctly-rounded-divide-sqrt",
    "-cl-opt-disable",
    "-cl-strict-aliasing",
    "-cl-uniform-work-group-size",
    "-cl-no-subgroup-ifp",
    "-cl-mad-enable",
    "-cl-no-signed-zeros",
    "-cl-unsafe-math-optimizations",
    "-cl-finite-math-only",
    "-cl-fast-relaxed-math",
    "-cl-kernel-arg-info",
    "-Werror",
    "-w",
    "-g",
    NULL,
};

static const char *const standards[] = {"CL1.0", "CL1.1", "CL1.2",     "CL2.0", "CL3.0",
                                        "CL3.1", "CLC++", "CLC++2021", NULL};

// Vendors' options that change what the source means.
static const char *const opaque_prefixes[] = {"-x",      "-U",      "-include", "-imacros",
                                              "-Xclang", "-cl-ext", "@",        NULL};

typedef struct {
    Arena *arena;
    const char *rest;
    BuildOptions options;
    bool after_foreign; // the last word was not ours to judge, and may take an operand
} Reader;

// NULL at the end. Quotes and a backslash hold a word together, and stay in it.
static char *next_word(Reader *reader)
{
    const char *begin = reader->rest;
    while (g_ascii_isspace(*begin))
        begin++;
    const char *end = begin;
    for (char quote = '\0'; *end && (quote || !g_ascii_isspace(*end)); end++) {
        if (*end == '\\' && end[1] == ' ')
            end++;
        else if (*end == quote)
            quote = '\0';
        else if (!quote && (*end == '"' || *end == '\''))
            quote = *end;
    }
    reader->rest = end;
    return end > begin ? arena_strndup(reader->arena, begin, end - begin) : NULL;
}

static void reject(Reader *reader, const char *word, const char *problem, const char *correction)
{
    BuildOptions *options = &reader->options;
    options->is_open = true;
    if (options->malformed)
        return;
    options->malformed = word;
    options->problem = problem;
    options->correction = correction;
}

// Of -D or -I, glued to it or not. NULL where there is none.
static char *take_operand(Reader *reader, char *word)
{
    if (word[2])
        return word + 2;
    const char *before = reader->rest;
    char *operand = next_word(reader);
    if (operand && *operand != '-')
        return operand;
    reader->rest = before;
    return NULL;
}

// A gap that follows known text, as in "-DN=4" + more, may hold further options.
static void note_trailing_gap(Reader *reader, const char *operand)
{
    size_t length = strlen(operand);
    reader->options.is_open |= length > 1 && operand[length - 1] == GAP;
}

// Where a value runs on into another option, as in "-DM=4-DN=8"; else NULL.
static const char *glued_option(const char *value)
{
    const char *define = strstr(value, "-D");
    if (define && strchr(define, '='))
        return define;
    const char *other = strstr(value, "-cl-");
    return other && (has_any_prefix(other, switches) || g_str_has_prefix(other, "-cl-std=")) ? other : NULL;
}

static void reject_glued(Reader *reader, const char *word, const char *second)
{
    reject(reader, word, "is two options with no space between them",
           arena_printf(reader->arena, "%.*s %s", (int)(second - word), word, second));
}

static void read_define(Reader *reader, char *word)
{
    const char *operand = take_operand(reader, word);
    if (!operand) {
        reject(reader, word, "names no macro", NULL);
        return;
    }
    size_t length = 0;
    while (g_ascii_isalnum(operand[length]) || operand[length] == '_')
        length++;
    const char *after = operand + length, *glued = glued_option(after);
    bool is_quoted = strpbrk(operand, "\"'\\");
    if (glued && !is_quoted) {
        reject_glued(reader, word[2] ? word : operand, glued);
    } else if ((length == 0 && *after == '=') || g_ascii_isdigit(*operand)) {
        reject(reader, operand, "is not the name of a macro", NULL);
    } else if (length == 0 || (*after && *after != '=')) {
        reader->options.is_open = true;
    } else {
        const char *value = *after ? after + 1 : "1";
        note_trailing_gap(reader, value);
        // Drivers disagree on quotes.
        Define define = {arena_strndup(reader->arena, operand, length),
                         pattern_is_known(value) && !is_quoted ? value : NULL};
        LIST_PUSH(reader->arena, &reader->options.defines, define);
    }
}

static void read_include(Reader *reader, char *word)
{
    char *folder = take_operand(reader, word);
    if (!folder) {
        reject(reader, word, "names no folder", NULL);
        return;
    }
    note_trailing_gap(reader, folder);
    g_strstrip(g_strdelimit(folder, "\"'", ' '));
    LIST_PUSH(reader->arena, &reader->options.include_dirs, folder);
}

static void read_standard(Reader *reader, const char *word, const char *standard)
{
    const char *meant = NULL;
    for (const char *const *known = standards; *known; known++) {
        if (g_ascii_strcasecmp(standard, *known) == 0) {
            reader->options.standard = *known;
            return;
        }
        if (strcmp(standard, *known + strlen("CL")) == 0)
            meant = arena_printf(reader->arena, "-cl-std=%s", *known);
    }
    // Later versions, and other spellings of C++ for OpenCL.
    if (g_regex_match_simple("^(CL\\d\\.\\d$|(CL)?C\\+\\+)", standard, G_REGEX_CASELESS | G_REGEX_RAW, 0)) {
        reader->options.is_open = true;
        reader->options.standard = strchr(standard, '+') ? "CLC++" : "CL3.1";
    } else {
        reject(reader, word, "names no version of OpenCL C, such as CL1.2", meant);
    }
}

// False for what may be a vendor's option.
static bool read_switch(Reader *reader, const char *word)
{
    if (g_strv_contains(switches, word))
        return true;
    for (const char *const *known = switches; g_str_has_prefix(*known, "-cl-"); known++) {
        if (g_str_has_prefix(word, *known) && word[strlen(*known)] == '-') {
            reject_glued(reader, word, word + strlen(*known));
            return true;
        }
        if (misspelling_distance(word, *known) <= LONGEST_SLIP || strcmp(word, *known + strlen("-cl")) == 0) {
            reject(reader, word, "is misspelt", *known);
            return true;
        }
    }
    return false;
}

// Some vendors' compilers link with the files that the options name, which may define any function.
static bool names_object_file(const char *word)
{
    const char *ending = strrchr(word, '.');
    return ending && g_strv_contains((const char *[]){".obj", ".o", ".lib", ".a", NULL}, ending);
}

static void read_word(Reader *reader, char *word)
{
    bool may_be_operand = reader->after_foreign;
    reader->after_foreign = false;
    reader->options.is_open |= has_any_prefix(word, opaque_prefixes);
    reader->options.wants_even_groups |= g_str_equal(word, "-cl-uniform-work-group-size");

    if (g_str_has_prefix(word, "-D")) {
        read_define(reader, word);
    } else if (g_str_has_prefix(word, "-U") && word[2] && pattern_is_known(word)) {
        LIST_PUSH(reader->arena, &reader->options.undefined, word + 2);
    } else if (g_str_has_prefix(word, "-I")) {
        read_include(reader, word);
    } else if (!pattern_is_known(word) || (*word != '-' && names_object_file(word))) {
        reader->options.is_open = reader->after_foreign = true;
    } else if (g_str_has_prefix(word, "-cl-std=")) {
        read_standard(reader, word, strchr(word, '=') + 1);
    } else if (read_switch(reader, word)) {
        return;
    } else if (strchr("-@\"'", *word) || may_be_operand) {
        reader->after_foreign = true;
    } else {
        reject(reader, word, "is no option: each begins with '-', and a space ends it", NULL);
    }
}

BuildOptions build_options_parse(Arena *arena, const char *pattern)
{
    Reader reader = {arena, pattern};
    for (char *word; (word = next_word(&reader));)
        read_word(&reader, word);
    return reader.options;
}
