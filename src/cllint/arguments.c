#include "cllint/arguments.h"

#include "project/discover/paths.h"
#include "report/terminal.h"

#include <string.h>

static const char summary[] =
    "Finds mistakes in OpenCL programs. Each PATH is a C, C++ or kernel file, or a folder to search:\n"
    "  cllint .";
static const char epilogue[] =
    "RULES is a list of rules, groups and levels, separated by commas.\n"
    "The exit status is 0 when nothing fails, 1 on findings, and 2 when the job could not be done.";

static void add_group(GOptionContext *context, const char *name, const char *title,
                      const GOptionEntry *entries)
{
    GOptionGroup *group = g_option_group_new(name, title, title, NULL, NULL);
    g_option_group_add_entries(group, entries);
    g_option_context_add_group(context, group);
}

// Options as the parser sets them, before they are turned into members of Arguments.
typedef struct {
    char *format, *local_size, *global_size;
    char **include_folders, **macros;
    gboolean help;
    gboolean stdio; // some editors add it to any server's command
} RawOptions;

static GOptionContext *describe_options(Arguments *a, RawOptions *raw)
{
    const GOptionArg flag = G_OPTION_ARG_NONE, word = G_OPTION_ARG_FILENAME,
                     list = G_OPTION_ARG_FILENAME_ARRAY;
    const GOptionEntry reading[] = {
        {"include-dir", 'I', 0, list, &raw->include_folders, "Search DIR for headers", "DIR"},
        {"define", 'D', 0, list, &raw->macros, "Define a macro", "NAME[=VALUE]"},
        {"build-dir", 'p', 0, word, &a->build_dir, "Take flags from DIR/compile_commands.json", "DIR"},
        {"kernels", 0, 0, list, &a->kernel_paths, "Look for kernel source in PATH too", "PATH"},
        {"local-size", 0, 0, word, &raw->local_size, "The local size of kernels with no host", "X[,Y[,Z]]"},
        {"global-size", 0, 0, word, &raw->global_size, "The global size of those kernels", "X[,Y[,Z]]"},
        {"exclude", 0, 0, list, &a->excludes, "Leave out what matches, as in .gitignore", "PATTERN"},
        {"stdin-filename", 0, 0, word, &a->stdin_filename, "Read the text of FILE from standard input",
         "FILE"},
        {"lsp", 0, 0, flag, &a->lsp, "Run as a language server, for an editor"},
        {"stdio", 0, G_OPTION_FLAG_HIDDEN, flag, &raw->stdio},
        {"trace", 0, 0, word, &a->trace, "Check a trace from 'cldiag --run' instead of source", "FILE"},
        {"for-cldiag", 0, G_OPTION_FLAG_HIDDEN, flag, &a->for_cldiag},
        {"config", 0, 0, word, &a->config, "Use FILE in place of the nearest .cllint.json", "FILE"},
        {"show-flags", 0, 0, flag, &a->show_flags, "Name each file that is parsed, with its flags"},
        {"jobs", 'j', 0, G_OPTION_ARG_INT, &a->jobs, "Use N cores (default: all)", "N"},
        {"cache-dir", 0, 0, word, &a->cache_dir, "Keep the cache in DIR", "DIR"},
        {"no-cache", 0, 0, flag, &a->no_cache, "Neither read nor write the cache"},
        {G_OPTION_REMAINING, 0, 0, list, &a->paths},
        {0},
    };
    const GOptionEntry choosing[] = {
        {"select", 0, 0, list, &a->choice.select, "Report only these", "RULES"},
        {"ignore", 0, 0, list, &a->choice.ignore, "Do not report these", "RULES"},
        {"fail-on", 0, 0, list, &a->choice.fail_on,
         "Exit 1 on: error, warning (default), advice, never, or RULES", "LEVEL"},
        {"baseline", 0, 0, word, &a->baseline, "Report only findings that are not in FILE", "FILE"},
        {"write-baseline", 0, 0, flag, &a->write_baseline, "Write the current findings to the baseline"},
        {0},
    };
    const GOptionEntry fixing[] = {
        {"fix", 0, 0, flag, &a->fix, "Apply the safe fixes"},
        {"unsafe-fixes", 0, 0, flag, &a->unsafe_fixes, "With --fix or --diff, include the unsafe fixes"},
        {"diff", 0, 0, flag, &a->diff, "Print the fixes as a patch, and change nothing"},
        {0},
    };
    const GOptionEntry showing[] = {
        {"format", 0, 0, word, &raw->format, "text (default), json, sarif, github, gitlab or gcc", "FORMAT"},
        {"output", 'o', 0, word, &a->output, "Write the results to FILE", "FILE"},
        {"timeline", 0, 0, word, &a->timeline, "With --trace, write its timeline to FILE, for Perfetto",
         "FILE"},
        {"log", 0, 0, word, &a->log, "With --trace, list its calls in FILE", "FILE"},
        {"verbose", 'v', 0, flag, &a->verbose, "List what could not be checked, and why"},
        {"all-advice", 0, 0, flag, &a->all_advice, "Show all advice, not a few examples of each rule"},
        {"explain", 0, 0, word, &a->explain, "Print the page of a rule", "RULE"},
        {"list-rules", 0, 0, flag, &a->list_rules, "List the rules"},
        {"version", 0, 0, flag, &a->version, "Print the version"},
        {"help", 'h', 0, flag, &raw->help, "Print this help"},
        {0},
    };
    GOptionContext *context = g_option_context_new("PATH... [-- COMPILER-FLAGS]");
    g_option_context_set_summary(context, summary);
    g_option_context_set_description(context, epilogue);
    g_option_context_set_help_enabled(context, FALSE);
    GOptionGroup *main_group = g_option_group_new("reading", "Reading:", "", NULL, NULL);
    g_option_group_add_entries(main_group, reading);
    g_option_context_set_main_group(context, main_group);
    add_group(context, "findings", "Choosing findings:", choosing);
    add_group(context, "fixes", "Fixing:", fixing);
    add_group(context, "output", "Output:", showing);
    return context;
}

// --write-baseline may be followed by its file, or by the first path to check.
static bool names_baseline(const char *word)
{
    bool is_source = path_kind(word) != FILE_OTHER && path_kind(word) != FILE_TEXT;
    return word[0] != '-' && !is_source && !g_file_test(word, G_FILE_TEST_IS_DIR);
}

// Rewrites what GOption would misread, up to "--", and gives the words after that.
static char **normalize(char **argv, GStrvBuilder *out)
{
    for (char **word = argv; *word; word++) {
        if (g_str_equal(*word, "--"))
            return word + 1;
        if (**word == '-' && kind_is_source(path_kind(*word)) && g_file_test(*word, G_FILE_TEST_EXISTS)) {
            g_autofree char *path = g_strconcat("./", *word, NULL);
            g_strv_builder_add(out, path);
        } else if (**word == '-' && strlen(*word) > 2 && strchr("IDpjo", (*word)[1])) {
            g_strv_builder_add_many(out, (char[]){'-', (*word)[1], '\0'}, *word + 2, NULL);
        } else if (g_str_has_prefix(*word, "--write-baseline=")) {
            g_strv_builder_add_many(out, "--write-baseline", "--baseline", strchr(*word, '=') + 1, NULL);
        } else if (g_str_equal(*word, "--write-baseline") && word[1] && names_baseline(word[1])) {
            g_strv_builder_add_many(out, "--write-baseline", "--baseline", NULL);
        } else {
            g_strv_builder_add(out, *word);
        }
    }
    return NULL;
}

static char **compiler_flags(const RawOptions *raw, char **rest)
{
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    for (char **folder = raw->include_folders; folder && *folder; folder++)
        g_strv_builder_add_many(flags, "-I", *folder, NULL);
    for (char **macro = raw->macros; macro && *macro; macro++)
        g_strv_builder_add_many(flags, "-D", *macro, NULL);
    if (rest)
        g_strv_builder_addv(flags, (const char **)rest);
    return g_strv_builder_end(flags);
}

// Splits the option's values at their commas, and checks each name.
static bool read_names(const char *option, char ***names, NameKind kind)
{
    if (!*names)
        return true;
    g_autofree char *joined = g_strjoinv(",", *names);
    g_strfreev(*names);
    *names = g_strsplit(joined, ",", -1);
    g_autofree char *problem = **names ? NULL : name_problem("", kind);
    for (char **name = *names; *name && !problem; name++)
        problem = name_problem(g_strstrip(*name), kind);
    if (problem)
        complain("%s: %s", option, problem);
    return !problem;
}

static bool read_format(Arguments *arguments, const char *name)
{
    for (arguments->format = formats; arguments->format->name; arguments->format++)
        if (!name || g_str_equal(name, arguments->format->name))
            return true;
    complain("--format takes text, json, sarif, github, gitlab or gcc, not '%s'", name);
    return false;
}

static bool read_sizes(const char *option, const char *text, uint64_t sizes[3])
{
    if (!text)
        return true;
    g_auto(GStrv) parts = g_strsplit(text, ",", 3);
    bool is_valid = *parts;
    for (int d = 0; is_valid && parts[d]; d++)
        is_valid = g_ascii_string_to_unsigned(parts[d], 10, 1, INT32_MAX, &sizes[d], NULL);
    if (!is_valid)
        complain("%s takes one to three sizes, as in 16,16, not '%s'", option, text);
    return is_valid;
}

static bool sizes_divide(const Arguments *a)
{
    for (int d = 0; d < 3 && a->local_size[0] && a->global_size[0]; d++)
        if (MAX(a->global_size[d], 1) % MAX(a->local_size[d], 1))
            return false;
    return true;
}

static bool is_consistent(const Arguments *a)
{
    if (a->jobs < 0)
        complain("--jobs takes 1 or more, not %d", a->jobs);
    else if (!sizes_divide(a))
        complain("--global-size must be a multiple of --local-size in each dimension");
    else if (a->write_baseline && (a->fix || a->diff))
        complain("--write-baseline cannot be used with --fix or --diff; fix first");
    else if (a->lsp && (a->trace || a->write_baseline || a->fix || a->diff || a->unsafe_fixes ||
                        a->stdin_filename || a->output))
        complain("--lsp takes only the options that say what to read and which findings to show");
    else if (a->stdin_filename && (a->trace || a->write_baseline))
        complain("--stdin-filename cannot be used with --trace or --write-baseline");
    else if (a->trace && (a->paths || a->fix || a->diff))
        complain("--trace checks a run and no source, so it takes no PATH, --fix or --diff");
    else if (!a->trace && (a->timeline || a->log))
        complain(
            "--timeline and --log are made from a run: add --trace FILE, or use them with 'cldiag --run'");
    else if (!a->paths && !a->trace && !a->lsp && !a->list_rules && !a->explain && !a->version && !a->help)
        complain("name the files or folders to check, as in 'cllint .'; --help lists the options");
    else
        return true;
    return false;
}

// Editors name standard input "-". With no other path, the file that it stands for is the one to check.
static void name_stdin(Arguments *a)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (char **path = a->paths; path && *path; path++)
        g_strv_builder_add(paths, g_str_equal(*path, "-") ? a->stdin_filename : *path);
    if (!a->paths)
        g_strv_builder_add(paths, a->stdin_filename);
    g_strfreev(a->paths);
    a->paths = g_strv_builder_end(paths);
}

bool arguments_parse(Arguments *arguments, char **argv)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    char **rest = normalize(argv, builder);
    g_auto(GStrv) own = g_strv_builder_end(builder);

    RawOptions raw = {0};
    g_autoptr(GOptionContext) context = describe_options(arguments, &raw);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse_strv(context, &own, &error)) {
        complain("%s; --help lists the options, and compiler flags go after --", error->message);
        return false;
    }
    if (arguments->stdin_filename)
        name_stdin(arguments);
    arguments->flags = compiler_flags(&raw, rest);
    arguments->help = raw.help ? g_option_context_get_help(context, FALSE, NULL) : NULL;
    bool is_valid = read_format(arguments, raw.format) &&
                    read_names("--select", &arguments->choice.select, NAMES_RULES_OR_LEVELS) &&
                    read_names("--ignore", &arguments->choice.ignore, NAMES_RULES_OR_LEVELS) &&
                    read_names("--fail-on", &arguments->choice.fail_on, NAMES_FAILING_FINDINGS) &&
                    read_sizes("--local-size", raw.local_size, arguments->local_size) &&
                    read_sizes("--global-size", raw.global_size, arguments->global_size) &&
                    is_consistent(arguments);
    g_free(raw.local_size);
    g_free(raw.global_size);
    g_free(raw.format);
    g_strfreev(raw.include_folders);
    g_strfreev(raw.macros);
    return is_valid;
}

void arguments_clear(Arguments *a)
{
    char **lists[] = {a->paths,         a->flags,         a->excludes,      a->kernel_paths,
                      a->choice.select, a->choice.ignore, a->choice.fail_on};
    char *raw[] = {a->build_dir, a->cache_dir, a->config,   a->baseline, a->output,        a->explain,
                   a->help,      a->trace,     a->timeline, a->log,      a->stdin_filename};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_strfreev(lists[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(raw); i++)
        g_free(raw[i]);
}
