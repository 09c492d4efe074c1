#include "project/flags/command.h"

#include "base/path.h"
#include "base/source.h"
#include "project/discover/scan.h"

#include <string.h>
#include <sys/stat.h>

// These end a response file that names itself.
enum { MOST_RESPONSE_FILES = 64, LARGEST_RESPONSE_FILE = 4 << 20 };

typedef enum { DIALECT_GCC, DIALECT_MSVC, DIALECT_NVCC } Dialect;

typedef struct {
    Arena *arena;
    const char *folder;
    Dialect dialect;
    unsigned response_files;
    Command command;
} Reader;

// An option of another compiler's. Its value is joined to it, or is the next word.
static const struct {
    Dialect dialect;
    const char *name; // past the first '-' or '/'
    const char *spelling;
    bool has_no_value;
} translations[] = {
    {DIALECT_MSVC, "D", "-D"},
    {DIALECT_MSVC, "U", "-U"},
    {DIALECT_MSVC, "I", "-I"},
    {DIALECT_MSVC, "FI", "-include"},
    {DIALECT_MSVC, "external:I", "-isystem"},
    {DIALECT_MSVC, "imsvc", "-isystem"},
    {DIALECT_MSVC, "std:c++latest", "-std=c++26", true},
    {DIALECT_MSVC, "std:clatest", "-std=c23", true},
    {DIALECT_MSVC, "std:", "-std="},
    {DIALECT_MSVC, "Zp", "-fpack-struct", true},
    {DIALECT_MSVC, "Zp", "-fpack-struct="},
    {DIALECT_MSVC, "J", "-funsigned-char", true},
    {DIALECT_MSVC, "TP", "-xc++", true},
    {DIALECT_MSVC, "clang:", ""},
    {DIALECT_NVCC, "D", "-D"},
    {DIALECT_NVCC, "-define-macro", "-D"},
    {DIALECT_NVCC, "U", "-U"},
    {DIALECT_NVCC, "-undefine-macro", "-U"},
    {DIALECT_NVCC, "I", "-I"},
    {DIALECT_NVCC, "-include-path", "-I"},
    {DIALECT_NVCC, "isystem", "-isystem"},
    {DIALECT_NVCC, "-system-include", "-isystem"},
    {DIALECT_NVCC, "include", "-include"},
    {DIALECT_NVCC, "-pre-include", "-include"},
    {DIALECT_NVCC, "std", "-std="},
    {DIALECT_NVCC, "-std", "-std="},
    {DIALECT_NVCC, "Xcompiler", ""},
    {DIALECT_NVCC, "-compiler-options", ""},
    {DIALECT_NVCC, "optf", "@"},
    {DIALECT_NVCC, "-options-file", "@"},
};

// The format's specification has only double quotes, but Meson and Bazel write a shell's single ones too.
// So these count where a word or a value begins, and not in `it's`.
static bool opens_quote(const GString *word, const char *at)
{
    if (*at != '\'')
        return *at == '"';
    bool follows_text = word->len > strlen("-I") && g_ascii_isalnum(at[-1]);
    return !follows_text && strchr(at + 1, '\'');
}

// Any other backslash is part of a Windows path.
static bool is_escape(const char *at, char quote)
{
    return *at == '\\' && at[1] && quote != '\'' && strchr(quote ? "\"\\$`" : "\"\\$`' ()<>&;|#*", at[1]);
}

void command_split(Arena *arena, const char *line, Words *words)
{
    g_autoptr(GString) word = g_string_new(NULL);
    while (*(line += strspn(line, " \t\r\n"))) {
        for (char quote = 0; *line && (quote || !strchr(" \t\r\n", *line)); line++) {
            if (is_escape(line, quote))
                g_string_append_c(word, *++line);
            else if (quote ? *line == quote : opens_quote(word, line))
                quote ^= *line;
            else
                g_string_append_c(word, *line);
        }
        LIST_PUSH(arena, words, arena_strndup(arena, word->str, word->len));
        g_string_truncate(word, 0);
    }
}

static void read_words(Reader *r, Words words);

// NULL where it cannot be read.
static char *read_file(Reader *r, const char *name)
{
    const char *path = path_in(r->folder, name);
    char *text = NULL;
    struct stat status;
    if (r->response_files++ < MOST_RESPONSE_FILES && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
        status.st_size <= LARGEST_RESPONSE_FILE)
        g_file_get_contents(path, &text, NULL, NULL);
    return text;
}

static void read_line(Reader *r, const char *line)
{
    Words words = {0};
    command_split(r->arena, line + (g_str_has_prefix(line, "\xEF\xBB\xBF") ? 3 : 0), &words);
    read_words(r, words);
}

static void add_flag(Reader *r, const char *flag)
{
    g_autofree char *responses = *flag == '@' ? read_file(r, flag + 1) : NULL;
    if (responses)
        read_line(r, responses);
    else
        LIST_PUSH(r->arena, &r->command.flags, flag);
}

static void add_translated(Reader *r, const char *spelling, const char *value)
{
    if (r->dialect == DIALECT_MSVC) {
        char *flag = arena_printf(r->arena, "%s%s", spelling, value);
        add_flag(r, g_str_equal(spelling, "-D") ? flag : g_strdelimit(flag, "\\", '/'));
        return;
    }
    // nvcc takes a list wherever it takes a value.
    g_auto(GStrv) items = g_strsplit_set(value + (*value == '='), *spelling ? "," : ", ", -1);
    for (char **item = items; *item; item++)
        add_flag(r, arena_printf(r->arena, "%s%s", spelling, *item));
}

// Gives the number of words that it took, which is 0 for an option that needs no translation.
static unsigned translate(Reader *r, const char *word, const char *next)
{
    if (*word != '-' && (*word != '/' || r->dialect != DIALECT_MSVC))
        return 0;
    for (size_t i = 0; i < G_N_ELEMENTS(translations); i++) {
        if (translations[i].dialect != r->dialect || !g_str_has_prefix(word + 1, translations[i].name))
            continue;
        const char *value = word + 1 + strlen(translations[i].name);
        if (translations[i].has_no_value && *value)
            continue;
        bool takes_next = !translations[i].has_no_value && !*value && next;
        add_translated(r, translations[i].spelling, takes_next ? next : value);
        return 1 + takes_next;
    }
    return 0;
}

// CMake's list of headers to precompile calls itself a system header, and so would hide the code in those.
static bool add_precompiled_list(Reader *r, const char *word)
{
    if (!g_pattern_match_simple("cmake_pch*.h", path_name(word)) &&
        !g_pattern_match_simple("cmake_pch*.hxx", path_name(word)))
        return false;
    g_autofree char *text = read_file(r, word);
    Scan scan = scan_text(r->arena, text ? text : "");
    // This completes the -include that came before.
    add_flag(r, "stddef.h");
    for (uint32_t i = 0; i < scan.includes.count; i++)
        add_flag(r, arena_printf(r->arena, "-include%s", scan.includes.items[i].name));
    return true;
}

static void read_words(Reader *r, Words words)
{
    for (uint32_t i = 0, taken; i < words.count; i += MAX(taken, 1)) {
        taken = translate(r, words.items[i], i + 1 < words.count ? words.items[i + 1] : NULL);
        if (!taken && !add_precompiled_list(r, words.items[i]))
            add_flag(r, words.items[i]);
    }
}

static void read_compiler(Reader *r, const char *path)
{
    static const char cross_compiler[] =
        "^((?:arm|thumb|aarch64|i[3-6]86|x86_64|mips|powerpc|ppc|riscv|loongarch|s390x|sparc)\\w*-[\\w.-]+?)-"
        "(?:gcc|g\\+\\+|cc|c\\+\\+|clang)";
    const char *name = path_name(g_strdelimit(arena_printf(r->arena, "%s", path), "\\", '/'));
    r->command.is_cxx |= strstr(name, "++") || g_str_equal(name, "icpx") || g_str_equal(name, "icpc");
    if (g_str_has_prefix(name, "nvcc"))
        r->dialect = DIALECT_NVCC;
    else if (g_regex_match_simple("^(.*-)?i?cl(-\\d+)?(\\.exe)?$", name, G_REGEX_CASELESS, 0))
        r->dialect = DIALECT_MSVC;
    g_auto(GStrv) parts = g_regex_split_simple(cross_compiler, name, 0, 0);
    if (parts[0] && parts[1])
        add_flag(r, arena_printf(r->arena, "--target=%s", parts[1]));
}

Command command_read(Arena *arena, Words words, const char *folder)
{
    Reader r = {arena, folder};
    for (; words.count && !strchr("-@", **words.items) && !r.dialect; words.items++, words.count--)
        read_compiler(&r, *words.items);
    for (uint32_t i = 0; i < words.count; i++)
        if (g_str_equal(words.items[i], "--driver-mode=cl"))
            r.dialect = DIALECT_MSVC;
    if (r.dialect == DIALECT_MSVC) {
        add_flag(&r, "--target=x86_64-pc-windows-msvc");
        add_flag(&r, "-fms-extensions");
    }
    read_words(&r, words);
    LIST_PUSH(arena, &r.command.flags, NULL);
    for (const char *const *flag = r.command.flags.items; *flag; flag++) {
        const char *language = !g_str_has_prefix(*flag, "-x") ? NULL : (*flag)[2] ? *flag + 2 : flag[1];
        if (language)
            r.command.is_cxx = strstr(language, "c++") || g_str_has_prefix(language, "cu");
    }
    return r.command;
}
