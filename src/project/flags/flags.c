#include "project/flags/flags.h"

#include "project/discover/paths.h"

#include <string.h>

typedef enum {
    VALUE_NONE,
    VALUE_WORD,
    VALUE_INCLUDE_FOLDER,
    VALUE_FOLDER,   // one that exists on this machine
    VALUE_HEADER,   // in the compiler's folder, or else on the include path
    VALUE_STANDARD, // one that this language does not have would stop the parser
} ValueKind;

enum { IN_C = 1 << LANGUAGE_C, IN_CXX = 1 << LANGUAGE_CXX, IN_KERNEL = 1 << LANGUAGE_OPENCL };
enum { IN_HOST = IN_C | IN_CXX, IN_ALL = IN_HOST | IN_KERNEL };

typedef struct {
    const char *name; // the value is joined to it, or is the next word
    ValueKind value;
    unsigned languages;
    const char *spelling; // where it differs
} AllowedFlag;

static const AllowedFlag allowed_flags[] = {
    {"-D", VALUE_WORD, IN_ALL},
    {"-U", VALUE_WORD, IN_ALL},
    {"-I", VALUE_INCLUDE_FOLDER, IN_ALL},
    {"-iquote", VALUE_INCLUDE_FOLDER, IN_ALL},
    {"-isystem", VALUE_INCLUDE_FOLDER, IN_ALL},
    {"-idirafter", VALUE_INCLUDE_FOLDER, IN_ALL},
    {"-include", VALUE_HEADER, IN_ALL},
    {"--include=", VALUE_HEADER, IN_ALL, "-include"},
    {"-imacros", VALUE_HEADER, IN_ALL},
    {"--sysroot=", VALUE_FOLDER, IN_HOST},
    {"--sysroot", VALUE_FOLDER, IN_HOST, "--sysroot="},
    {"-isysroot", VALUE_FOLDER, IN_HOST},
    {"--target=", VALUE_WORD, IN_HOST},
    {"-target", VALUE_WORD, IN_HOST, "--target="},
    {"-std=", VALUE_STANDARD, IN_HOST},
    {"--std=", VALUE_STANDARD, IN_HOST, "-std="},
    {"-cl-std=", VALUE_STANDARD, IN_KERNEL},
    {"-cl-fast-relaxed-math", VALUE_NONE, IN_KERNEL},
    {"-cl-single-precision-constant", VALUE_NONE, IN_KERNEL},
    {"-m32", VALUE_NONE, IN_HOST},
    {"-m64", VALUE_NONE, IN_HOST},
    {"-pthread", VALUE_NONE, IN_HOST},
    {"-stdlib=libc++", VALUE_NONE, IN_CXX},
    {"-fsigned-char", VALUE_NONE, IN_HOST},
    {"-funsigned-char", VALUE_NONE, IN_HOST},
    {"-fshort-enums", VALUE_NONE, IN_HOST},
    {"-fshort-wchar", VALUE_NONE, IN_HOST},
    {"-fpack-struct", VALUE_NONE, IN_HOST},
    {"-fpack-struct=", VALUE_WORD, IN_HOST},
    {"-fms-extensions", VALUE_NONE, IN_HOST},
    {"-fblocks", VALUE_NONE, IN_HOST},
};

// Flags that are dropped together with the next word, which may look like a flag itself.
static const char *const dropped_pairs[] = {"-Xlinker", "-Xassembler", "-mllvm", "-o",
                                            "-MF",      "-MT",         "-MQ",    NULL};

// Those that libclang 17 knows.
static const char *const standards[] = {
    [LANGUAGE_C] = "^(c|gnu)(89|90|99|9x|11|1x|17|18|2x)$",
    [LANGUAGE_CXX] = "^(c|gnu)\\+\\+(98|03|11|0x|14|1y|17|1z|20|2a|23|2b|26|2c)$",
    [LANGUAGE_OPENCL] = "^CL(1\\.[012]|[23]\\.0|C\\+\\+(1\\.0|2021)?)$",
};

// Other names and newer standards, with the nearest of those.
static const char *const standard_synonyms[][2] = {
    {"c23", "c2x"},          {"c2y", "c2x"},          {"gnu23", "gnu2x"},      {"gnu2y", "gnu2x"},
    {"iso9899:1990", "c90"}, {"iso9899:1999", "c99"}, {"iso9899:2011", "c11"}, {"iso9899:2017", "c17"},
    {"iso9899:2018", "c17"}, {"iso9899:2024", "c2x"}, {"CL3.1", "CL3.0"},
};

static const char *known_standard(const char *name, IrLanguage language)
{
    for (size_t i = 0; i < G_N_ELEMENTS(standard_synonyms); i++)
        if (g_str_equal(name, standard_synonyms[i][0]))
            name = standard_synonyms[i][1];
    return g_regex_match_simple(standards[language], name, 0, 0) ? name : NULL;
}

static const AllowedFlag *find_allowed(const char *word)
{
    for (const AllowedFlag *flag = allowed_flags; flag < allowed_flags + G_N_ELEMENTS(allowed_flags); flag++)
        if (flag->value == VALUE_NONE ? g_str_equal(word, flag->name) : g_str_has_prefix(word, flag->name))
            return flag;
    return NULL;
}

// NULL where the flag must go.
static const char *checked_value(ValueKind kind, const char *value, const char *folder, IrLanguage language)
{
    // A dash would make another flag of it, as in -include-pch.
    if (kind != VALUE_NONE && (!*value || *value == '-'))
        return NULL;
    switch (kind) {
    case VALUE_INCLUDE_FOLDER:
        return path_in(folder, value);
    case VALUE_FOLDER:
        return g_file_test(path_in(folder, value), G_FILE_TEST_IS_DIR) ? path_in(folder, value) : NULL;
    case VALUE_HEADER:
        return g_file_test(path_in(folder, value), G_FILE_TEST_EXISTS) ? path_in(folder, value) : value;
    case VALUE_STANDARD:
        return known_standard(value, language);
    default:
        return value;
    }
}

// What the driver passes on to the preprocessor or the compiler counts like the rest.
static GStrv unwrapped(const char *const *words)
{
    g_autoptr(GStrvBuilder) plain = g_strv_builder_new();
    for (; words && *words; words++) {
        g_auto(GStrv) list =
            g_str_has_prefix(*words, "-Wp,") ? g_strsplit(*words + strlen("-Wp,"), ",", -1) : NULL;
        if (list)
            g_strv_builder_addv(plain, (const char **)list);
        else if (!g_str_equal(*words, "-Xclang") && !g_str_equal(*words, "-Xpreprocessor"))
            g_strv_builder_add(plain, *words);
    }
    return g_strv_builder_end(plain);
}

void flags_add(GPtrArray *flags, const char *const *given, const char *folder, IrLanguage language)
{
    g_auto(GStrv) plain = unwrapped(given);
    for (char **words = plain; *words;) {
        const char *word = *words++;
        const AllowedFlag *flag = find_allowed(word);
        if (!flag) {
            words += *words && g_strv_contains(dropped_pairs, word);
            continue;
        }
        const char *value = word + strlen(flag->name);
        if (flag->value != VALUE_NONE && !*value && *words && !g_str_has_suffix(word, "="))
            value = *words++;
        if (!(flag->languages & 1u << language) ||
            !(value = checked_value(flag->value, value, folder, language)))
            continue;
        g_autofree char *joined = g_strconcat(flag->spelling ? flag->spelling : flag->name, value, NULL);
        g_ptr_array_add(flags, (void *)g_intern_string(joined));
    }
}

const char *flag_include_folder(const char *flag)
{
    const AllowedFlag *allowed = find_allowed(flag);
    return allowed && allowed->value == VALUE_INCLUDE_FOLDER ? g_intern_string(flag + strlen(allowed->name))
                                                             : NULL;
}
