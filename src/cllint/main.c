// cllint: checks, fixes, explains or serves an editor, as the command line asks.
#include "base/path.h"
#include "cllint/exports.h"
#include "cllint/fixing.h"
#include "cllint/lsp/server.h"
#include "cllint/rule_list.h"
#include "fix/drafts.h"
#include "project/parallel.h"
#include "report/causes.h"
#include "report/location.h"
#include "report/output.h"
#include "report/terminal.h"

#include <locale.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

static Report report_of(const Arguments *arguments, const Pass *pass)
{
    const char *variable = arguments->format->checkout_variable;
    const char *checkout = variable ? g_getenv(variable) : NULL;
    return (Report){
        .sources = pass->sources,
        .diagnostics = pass->diagnostics,
        .coverage = &pass->coverage,
        .run = arguments->trace ? &pass->run : NULL,
        .folder = path_in(NULL, checkout ? checkout : "."),
        .page_of = page_of,
        .suppressed = pass->suppressed,
        .baselined = pass->baselined,
        .verbose = arguments->verbose,
        .all_advice = arguments->all_advice,
    };
}

static ExitStatus write_report(const Arguments *arguments, const Pass *pass, unsigned fixed)
{
    Report report = report_of(arguments, pass);
    g_autoptr(GPtrArray) causes = merge_repeats(pass->sources, pass->diagnostics);
    report.diagnostics = causes;
    report.fixed = fixed;
    bool is_stdout_taken = arguments->for_cldiag || (arguments->stdin_filename && arguments->fix);
    FILE *stream = is_stdout_taken && !arguments->output ? stderr : output_open(arguments->output);
    if (!stream)
        return EXIT_TROUBLE;
    arguments->format->write(stream, &report);
    ExitStatus status = output_close(stream, EXIT_CLEAN);
    if (status != EXIT_TROUBLE && (arguments->output || !arguments->format->tells_coverage))
        write_summary(stderr, &report);
    return status == EXIT_CLEAN ? pass_status(pass) : status;
}

static ExitStatus write_baseline(const Setup *setup, const Pass *pass)
{
    if (!baseline_write(setup->baseline_path, pass->sources, pass->diagnostics))
        return EXIT_TROUBLE;
    Report report = report_of(setup->arguments, pass);
    write_summary(stderr, &report);
    g_autofree char *relative = path_relative(path_in(NULL, "."), setup->baseline_path);
    g_autofree char *path = printable(relative);
    fprintf(stderr, "Wrote %u finding%s to %s.", COUNTED(pass->diagnostics->len), path);
    if (setup->baseline_path != setup->config->baseline)
        fprintf(stderr, " To report only new ones, add --baseline %s", path);
    fputc('\n', stderr);
    return pass->coverage.files_failed.count ? EXIT_TROUBLE : EXIT_CLEAN;
}

// The status is that of the files as they are.
static ExitStatus write_patch(Setup *setup, Pass *pass)
{
    ExitStatus status = pass_status(pass);
    Report report = report_of(setup->arguments, pass);
    write_summary(stderr, &report);
    g_auto(Fixed) fixed = fix_all(setup, pass);
    FILE *stream = output_open(setup->arguments->output);
    if (!stream)
        return EXIT_TROUBLE;
    drafts_write_patch(stream, fixed.drafts, path_in(NULL, "."));
    return output_close(stream, status);
}

static bool spares_settings(const char *output, const Setup *setup)
{
    const Arguments *arguments = setup->arguments;
    for (char **path = arguments->paths; path && *path; path++)
        if (!output_spares(output, *path))
            return false;
    return output_spares(output, setup->config->path) && output_spares(output, setup->baseline_path) &&
           output_spares(output, arguments->trace) && output_may_replace(output);
}

static bool spares_sources(const char *output, const Project *project)
{
    for (uint32_t u = 0; output && u < project->units.count; u++) {
        const IrUnit *unit = project->units.items[u];
        for (uint32_t i = 0; i <= unit->headers.count; i++)
            if (!output_spares(output, i < unit->headers.count ? unit->headers.items[i] : unit->file))
                return false;
    }
    return true;
}

static bool read_stdin(Setup *setup)
{
    const char *file = setup->edited = path_in(NULL, setup->arguments->stdin_filename);
    g_autoptr(GIOChannel) input = g_io_channel_unix_new(STDIN_FILENO);
    g_autoptr(GError) error = NULL;
    g_autofree char *text = NULL;
    size_t length;
    g_io_channel_set_encoding(input, NULL, NULL);
    if (g_file_test(file, G_FILE_TEST_IS_DIR))
        complain("--stdin-filename: %s is a folder", file);
    else if (g_io_channel_read_to_end(input, &text, &length, &error) != G_IO_STATUS_NORMAL)
        complain("standard input: %s", error ? error->message : "it cannot be read");
    else
        LIST_PUSH(&setup->arena, &setup->unsaved,
                  (Overlay){file, {arena_copy(&setup->arena, text, length + 1), length}});
    return setup->unsaved.count;
}

// The editor replaces its text with this, so it is written whether or not anything was fixed.
static bool write_fixed_stdin(const Setup *setup, const GPtrArray *drafts)
{
    Slice text = setup->unsaved.items[0].text;
    if (drafts->len) {
        const Draft *draft = drafts->pdata[0];
        text = (Slice){draft->text->str, draft->text->len};
    }
    fwrite(text.text, 1, text.length, stdout);
    return output_close(stdout, EXIT_CLEAN) == EXIT_CLEAN;
}

static ExitStatus check(const Arguments *arguments)
{
    int64_t started = g_get_real_time();
    g_auto(Setup) setup = {0};
    if (!setup_init(&setup, arguments) || !spares_settings(arguments->output, &setup) ||
        !spares_settings(arguments->timeline, &setup) || !spares_settings(arguments->log, &setup) ||
        !exports_are_possible(arguments) || (arguments->stdin_filename && !read_stdin(&setup)))
        return EXIT_TROUBLE;
    if (arguments->for_cldiag && g_strcmp0(arguments->trace, "") == 0)
        return EXIT_CLEAN;
    g_autoptr(Pass) pass = pass_run(&setup, (Overlays){0});
    if (!pass || !spares_sources(arguments->output, pass->project))
        return EXIT_TROUBLE;
    if (arguments->write_baseline)
        return write_baseline(&setup, pass);
    if (arguments->diff)
        return write_patch(&setup, g_steal_pointer(&pass));
    if (!arguments->fix)
        return write_report(arguments, pass, 0);
    g_auto(Fixed) fixed = fix_all(&setup, g_steal_pointer(&pass));
    bool is_written =
        setup.edited ? write_fixed_stdin(&setup, fixed.drafts) : drafts_save(fixed.drafts, started);
    return is_written ? write_report(arguments, fixed.pass, fixed.applied) : EXIT_TROUBLE;
}

static ExitStatus print_information(const Arguments *arguments)
{
    FILE *stream = output_open(arguments->output);
    if (!stream)
        return EXIT_TROUBLE;
    ExitStatus status = EXIT_CLEAN;
    if (arguments->help)
        fputs(arguments->help, stream);
    else if (arguments->version)
        fputs("cllint " CLLINT_VERSION "\n", stream);
    else if (arguments->explain)
        status = explain(stream, arguments->explain);
    else if (arguments->format->write == write_json)
        list_rules_as_json(stream);
    else
        list_rules(stream);
    return output_close(stream, status);
}

static void enlarge_stack(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur < STACK_BYTES) {
        limit.rlim_cur = MIN(limit.rlim_max, STACK_BYTES);
        setrlimit(RLIMIT_STACK, &limit);
    }
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    setlocale(LC_CTYPE, "");
    g_set_prgname("cllint");
    // A write that fails is then an error to report, and not the end of the process.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    enlarge_stack();

    g_auto(Arguments) arguments = {0};
    if (!arguments_parse(&arguments, argv))
        return EXIT_TROUBLE;
    bool informs = arguments.help || arguments.version || arguments.explain || arguments.list_rules;
    if (arguments.lsp && !informs)
        return serve(&arguments);
    return informs ? print_information(&arguments) : check(&arguments);
}
