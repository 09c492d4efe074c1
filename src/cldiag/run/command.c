// cldiag --run: runs a program under the layer, seals what it recorded, and has cllint check that.
#include "cldiag/modes.h"
#include "cldiag/run/orphans.h"
#include "cldiag/run/outputs.h"
#include "cldiag/run/sanitize.h"
#include "cldiag/run/seal.h"
#include "cldiag/run/unseen.h"
#include "report/output.h"
#include "report/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    char **command;
    char *trace; // --trace
    gboolean no_timing;
    Sanitize sanitize;
    GPtrArray *checker_options;
    bool has_output, is_text, times_all;

    char *layer, *cllint; // `cllint` is NULL where it is not installed
    char *folder;         // of the logs
    sigset_t mask;
} Run;

static void run_clear(Run *run)
{
    g_autoptr(GDir) dir = run->folder ? g_dir_open(run->folder, 0, NULL) : NULL;
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(run->folder, name, NULL);
        g_unlink(path);
    }
    if (run->folder)
        g_rmdir(run->folder);
    g_ptr_array_unref(run->checker_options);
    g_free(run->sanitize.cache_dir);
    g_free(run->trace);
    g_free(run->layer);
    g_free(run->cllint);
    g_free(run->folder);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

static gboolean pass_on(const char *name, const char *value, void *data, GError **error)
{
    (void)error;
    Run *run = data;
    run->has_output |= g_str_equal(name, "--output") || g_str_equal(name, "-o");
    run->times_all |= g_str_equal(name, "--timeline") || g_str_equal(name, "--log");
    if (g_str_equal(name, "--format"))
        run->is_text = g_str_equal(value, "text");
    sanitize_note_option(&run->sanitize, name, value);
    g_ptr_array_add(run->checker_options, g_strdup(name));
    if (value)
        g_ptr_array_add(run->checker_options, g_strdup(value));
    return TRUE;
}

static gboolean choose_checks(G_GNUC_UNUSED const char *name, const char *value, void *data, GError **error)
{
    return sanitize_choose(&((Run *)data)->sanitize, value, error);
}

#define PASSED_ON(name, letter, value, description)           \
    {name,                                                    \
     letter,                                                  \
     (value) ? G_OPTION_FLAG_FILENAME : G_OPTION_FLAG_NO_ARG, \
     G_OPTION_ARG_CALLBACK,                                   \
     pass_on,                                                 \
     description,                                             \
     value}

static bool parse_options(Run *run, int argc, char **argv)
{
    const GOptionEntry entries[] = {
        {"trace", 0, 0, G_OPTION_ARG_FILENAME, &run->trace, "Keep the trace, for 'cllint --trace FILE'",
         "FILE"},
        {"sanitize", 0, G_OPTION_FLAG_OPTIONAL_ARG, G_OPTION_ARG_CALLBACK, choose_checks,
         "Check kernels as they run: memory, races and uninitialized (the default), not-finite", "CHECKS"},
        {"no-timing", 0, 0, G_OPTION_ARG_NONE, &run->no_timing, "Do not profile commands on the device"},
        PASSED_ON("timeline", 0, "FILE", "Time every call and command, and write them to FILE for Perfetto"),
        PASSED_ON("log", 0, "FILE", "List every call in FILE, with its line, arguments and result"),
        PASSED_ON("format", 0, "FORMAT",
                  "text (the default), or with --output json, sarif, github, gitlab or gcc"),
        PASSED_ON("output", 'o', "FILE", "Write the results to FILE, and not to standard error"),
        PASSED_ON("select", 0, "RULES", "Apply only these rules and groups"),
        PASSED_ON("ignore", 0, "RULES", "Leave out these rules and groups"),
        PASSED_ON("fail-on", 0, "LEVEL", "The least severity that fails the run"),
        PASSED_ON("config", 0, "FILE", "Use FILE in place of the nearest .cllint.json"),
        PASSED_ON("kernels", 0, "PATH", "Look in PATH for the source of kernels that come from binaries"),
        PASSED_ON("exclude", 0, "PATTERN", "Leave out findings in files that match, as in .gitignore"),
        PASSED_ON("baseline", 0, "FILE", "Report only findings that are not in FILE"),
        PASSED_ON("write-baseline", 0, NULL, "Write this run's findings to the baseline"),
        PASSED_ON("cache-dir", 0, "DIR", "Keep the cache of parsed kernels in DIR"),
        PASSED_ON("no-cache", 0, NULL, "Neither read nor write the cache"),
        PASSED_ON("verbose", 'v', NULL, "List every row of the tables, and what could not be checked"),
        PASSED_ON("all-advice", 0, NULL, "Show all advice, not a few examples of each rule"),
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new("-- PROGRAM [ARGUMENT...]");
    g_option_context_set_summary(context, "Runs a program, and applies cllint's rules to its OpenCL calls.");
    g_option_context_set_strict_posix(context, TRUE);
    g_option_context_set_main_group(context, g_option_group_new(NULL, NULL, NULL, run, NULL));
    g_option_context_add_main_entries(context, entries, NULL);

    g_autoptr(GError) error = NULL;
    bool parsed = g_option_context_parse(context, &argc, &argv, &error);
    run->command = argv + 1 + (argc > 1 && g_str_equal(argv[1], "--"));
    if (!parsed)
        complain("%s; 'cldiag --run --help' lists the options", error->message);
    else if (!run->command[0])
        complain("name the program to run: cldiag --run -- PROGRAM [ARGUMENT...]");
    else if (!run->is_text && !run->has_output)
        complain("this format needs --output FILE, since standard output belongs to the program");
    else
        return true;
    return false;
}

static bool find_companions(Run *run)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *home = g_path_get_dirname(self ? self : "/");
    run->layer = g_canonicalize_filename("../lib/cldiag/layer.so", home);
    run->cllint = g_canonicalize_filename("cllint", home);
    if (g_access(run->cllint, X_OK) != 0)
        g_clear_pointer(&run->cllint, g_free);

    bool has_layer = g_access(run->layer, R_OK) == 0;
    if (!has_layer)
        complain("the layer is missing: install %s, which comes with cldiag", run->layer);
    return has_layer;
}

static bool make_folder(Run *run)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_dir_make_tmp("cldiag-XXXXXX", &error);
    if (folder)
        run->folder = g_canonicalize_filename(folder, NULL);
    if (!folder || !unseen_prepare(run->folder, &error))
        complain("%s; TMPDIR chooses another place", error->message);
    return !error;
}

// LD_PRELOAD has no way to quote the characters that part its items.
static bool link_layer_if_needed(Run *run)
{
    if (!strpbrk(run->layer, " :"))
        return true;
    g_autofree char *target = run->layer;
    run->layer = g_build_filename(run->folder, "layer.so", NULL);
    bool is_linked = !strpbrk(run->layer, " :") && symlink(target, run->layer) == 0;
    if (!is_linked)
        complain("%s cannot be preloaded, since its path has a space or a colon; set TMPDIR to a folder with "
                 "neither",
                 target);
    return is_linked;
}

static char **add_to_list(char **environment, const char *variable, const char *item, bool goes_first)
{
    const char *others = g_environ_getenv(environment, variable);
    g_autofree char *list = !others || !others[0] ? g_strdup(item)
                            : goes_first          ? g_strjoin(":", item, others, NULL)
                                                  : g_strjoin(":", others, item, NULL);
    return g_environ_setenv(environment, variable, list, TRUE);
}

// The first preloaded library, and the last layer, are the nearest to the program.
static bool run_program(const Run *run, Launched *program)
{
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), LOG_FOLDER_VARIABLE, run->folder, TRUE);
    environment = add_to_list(environment, "LD_PRELOAD", run->layer, true);
    environment = add_to_list(environment, "ASAN_OPTIONS", ASAN_SETTING, true);
    environment = add_to_list(environment, "OPENCL_LAYERS", run->layer, false);
    if (run->no_timing)
        environment = g_environ_setenv(environment, NO_TIMING_VARIABLE, "1", TRUE);
    environment = sanitize_environment(&run->sanitize, run->folder, environment);
    if (run->times_all)
        environment = g_environ_setenv(environment, FULL_TIMING_VARIABLE, "1", TRUE);
    return launch(run->command, environment, &run->mask, program);
}

static GPtrArray *checker_command(const Run *run, const char *trace)
{
    GPtrArray *words = g_ptr_array_new();
    const char *start[] = {run->cllint, "--for-cldiag", "--trace", trace};
    for (size_t i = 0; i < G_N_ELEMENTS(start); i++)
        g_ptr_array_add(words, (char *)start[i]);
    g_ptr_array_extend(words, run->checker_options, NULL, NULL);
    g_ptr_array_add(words, NULL);
    return words;
}

// An empty name has cllint stop after its options, so that a slip in them does not cost a long run.
static bool checker_accepts_options(const Run *run)
{
    g_autoptr(GPtrArray) words = checker_command(run, "");
    Launched checker;
    return launch((char **)words->pdata, environ, &run->mask, &checker) &&
           checker.ending.kind == ENDING_EXIT && checker.ending.code == EXIT_CLEAN;
}

static ExitStatus check(const Run *run, const char *trace)
{
    g_autoptr(GPtrArray) words = checker_command(run, trace);
    Launched checker;
    if (!launch((char **)words->pdata, environ, &run->mask, &checker))
        return EXIT_TROUBLE;
    if (checker.ending.kind == ENDING_SIGNAL)
        return complain("the trace was not checked: cllint ended with %s",
                        g_strsignal((int)checker.ending.code));
    return MIN(checker.ending.code, EXIT_TROUBLE);
}

static void append_word(GString *command, const char *word)
{
    g_autofree char *quoted = g_shell_quote(word);
    bool is_plain = g_regex_match_simple("^[-\\w./,=]+$", word, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0);
    g_string_append_printf(command, " %s", is_plain ? word : quoted);
}

static ExitStatus leave_unchecked(const Run *run)
{
    g_autoptr(GString) command = g_string_new("cllint --trace");
    append_word(command, run->trace);
    for (guint i = 0; i < run->checker_options->len; i++)
        append_word(command, run->checker_options->pdata[i]);
    return complain("cllint is not installed beside cldiag, so the trace is saved unchecked.\n"
                    "On a machine that has it, run: %s",
                    command->str);
}

// Without cllint the trace is all that comes of the run, so it goes to a new file in the current folder.
static FILE *open_trace(Run *run)
{
    int descriptor;
    if (run->trace || run->cllint) {
        if (!run->trace)
            run->trace = g_build_filename(run->folder, "trace", NULL);
        descriptor = g_open(run->trace, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    } else {
        run->trace = g_strdup("cldiag-XXXXXX.trace");
        descriptor = g_mkstemp_full(run->trace, O_WRONLY | O_CLOEXEC, 0600);
    }
    // It holds source, and a file that was already there keeps its mode.
    struct stat status;
    if (descriptor >= 0 && fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode))
        fchmod(descriptor, 0600);
    if (descriptor < 0)
        complain("cannot write the trace to %s: %s", run->trace, g_strerror(errno));
    return descriptor < 0 ? NULL : fdopen(descriptor, "wb");
}

static ExitStatus record_and_check(Run *run, const char *executable)
{
    FILE *trace = open_trace(run);
    if (!trace)
        return EXIT_TROUBLE;
    g_autoptr(GHashTable) earlier = orphans_adopt();
    Launched program;
    if (!run_program(run, &program))
        return output_close(trace, EXIT_TROUBLE);

    g_autoptr(GPtrArray) orphans = orphans_left(earlier);
    bool is_whole = seal(run->folder, run->command[0], executable, &program, orphans, trace);
    if (output_close(trace, EXIT_CLEAN) != EXIT_CLEAN)
        return EXIT_TROUBLE;

    ExitStatus status = run->cllint ? check(run, run->trace) : leave_unchecked(run);
    if (!is_whole)
        return complain("the recording stopped early: %s is full (TMPDIR chooses another place), or the "
                        "program limits its files",
                        g_get_tmp_dir());
    return status;
}

ExitStatus run_main(int argc, char **argv)
{
    g_auto(Run) run = {.checker_options = g_ptr_array_new_with_free_func(g_free), .is_text = true};
    if (!parse_options(&run, argc, argv) || !find_companions(&run))
        return EXIT_TROUBLE;
    g_autofree char *executable = g_find_program_in_path(run.command[0]);
    if (!executable)
        return complain("cannot run '%s': there is no such executable file%s", run.command[0],
                        strchr(run.command[0], '/') ? "" : " in PATH");
    if (!outputs_spare_inputs(run.trace, run.checker_options, run.command, executable))
        return EXIT_TROUBLE;
    run.mask = launch_hold_signals();
    if ((run.cllint && !checker_accepts_options(&run)) || !make_folder(&run) || !link_layer_if_needed(&run))
        return EXIT_TROUBLE;
    if (!sanitize_start(&run.sanitize, run.folder))
        return EXIT_TROUBLE;
    ExitStatus status = record_and_check(&run, executable);
    sanitize_stop(&run.sanitize);
    return status;
}
