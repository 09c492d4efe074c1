#include "cllint/pass.h"

#include "cllint/exports.h"
#include "cllint/findings.h"
#include "cllint/silencing.h"
#include "fix/batch.h"
#include "kernel/library.h"
#include "replay/replay.h"
#include "report/terminal.h"

#include <errno.h>
#include <string.h>

extern const Rule rule_use_after_release, rule_over_release;

static int compare_numbers(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

static int compare_diagnostics(const void *first, const void *second)
{
    const Diagnostic *a = *(Diagnostic *const *)first, *b = *(Diagnostic *const *)second;
    const int orders[] = {a->comes_last - b->comes_last, strcmp(a->span.file, b->span.file),
                          compare_numbers(a->span.line, b->span.line),
                          compare_numbers(a->span.begin, b->span.begin),
                          compare_numbers(b->severity, a->severity)};
    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++)
        if (orders[i])
            return orders[i];
    return strcmp(a->rule->id, b->rule->id);
}

static bool keep_chosen(Pass *pass, Setup *setup)
{
    guint kept = 0;
    for (guint i = 0; i < pass->diagnostics->len; i++) {
        Diagnostic *d = pass->diagnostics->pdata[i];
        const Config *config = setup_config_for(setup, d->span.file);
        if (!config)
            return false;
        if (!d->is_superseded && setup_apply_config(setup, config, d) &&
            !project_excludes(pass->project, d->span.file)) {
            settle_fixes(d, pass->sources);
            pass->diagnostics->pdata[kept++] = d;
        }
    }
    g_ptr_array_set_size(pass->diagnostics, kept);
    return true;
}

static bool has_valid_configs(const Project *project, Setup *setup)
{
    for (uint32_t i = 0; i < project->units.count; i++)
        if (!setup_config_for(setup, project->units.items[i]->file))
            return false;
    return true;
}

static bool replay_file(Pass *pass, KernelLibrary *kernels, const Arguments *arguments)
{
    FILE *stream = fopen(arguments->trace, "rbe");
    if (!stream) {
        complain("%s: %s", arguments->trace, g_strerror(errno));
        return false;
    }
    ExportFiles exports;
    g_autoptr(GError) error = NULL;
    bool is_read = exports_open(&exports, arguments, pass->sources) &&
                   replay(stream, kernels, pass->checker, &pass->coverage, &pass->run, &exports, &error);
    if (error)
        complain("%s: %s", arguments->trace, error->message);
    fclose(stream);
    return exports_close(&exports) && is_read;
}

static void find_in_trace(Pass *pass, const RuleSettings *settings, const Arguments *arguments)
{
    g_autoptr(Catalogue) catalogue = catalogue_new(pass->project);
    g_autoptr(DependencyLog) never_kept = dependency_log_new(pass->project, 0, 0);
    KernelLibrary *kernels = kernel_library_new(pass->project, catalogue, never_kept, pass->sources);
    pass->checker = checker_new(all_rules, settings, pass->sources);
    if (replay_file(pass, kernels, arguments))
        pass->diagnostics = checker_findings(pass->checker);
    kernel_library_free(kernels);
}

// Every rule runs, whichever are chosen, so that a suppression is never called unused for want of its rule.
static bool run_rules(Pass *pass, Setup *setup, Overlays overlays)
{
    ProjectOptions options = setup->project;
    options.overlays = overlays;
    g_autoptr(GError) error = NULL;
    pass->project = project_load(&options, &pass->coverage, &error);
    if (!pass->project) {
        complain("%s", error->message);
        return false;
    }
    if (!has_valid_configs(pass->project, setup))
        return false;
    if (setup->arguments->trace)
        find_in_trace(pass, &setup->config->settings, setup->arguments);
    else
        find_in_source(pass, setup);
    return pass->diagnostics != NULL;
}

static bool filter_findings(Pass *pass, Setup *setup)
{
    for (guint i = 0; i < pass->diagnostics->len; i++) {
        const RuleInfo *rule = ((const Diagnostic *)pass->diagnostics->pdata[i])->rule;
        pass->early_releases += rule == &rule_use_after_release.info || rule == &rule_over_release.info;
    }
    apply_suppressions(pass);
    if (!keep_chosen(pass, setup))
        return false;
    g_ptr_array_sort(pass->diagnostics, compare_diagnostics);
    if (setup->baseline)
        pass->baselined = baseline_filter(setup->baseline, pass->sources, pass->diagnostics);
    return true;
}

Pass *pass_run(Setup *setup, Overlays drafts)
{
    g_autoptr(Pass) pass = g_new0(Pass, 1);
    Overlays overlays = {0};
    for (uint32_t i = 0; i < setup->unsaved.count; i++)
        LIST_PUSH(&pass->arena, &overlays, setup->unsaved.items[i]);
    for (uint32_t i = 0; i < drafts.count; i++)
        LIST_PUSH(&pass->arena, &overlays, drafts.items[i]);
    pass->sources = sources_new();
    pass->has_drafts = drafts.count > 0;
    pass->focus = setup->focus;
    pass->annotates = setup->arguments->lsp;
    for (uint32_t i = 0; i < overlays.count; i++)
        sources_overlay(pass->sources, overlays.items[i]);
    bool done = run_rules(pass, setup, overlays) && filter_findings(pass, setup);
    progress_clear();
    return done ? g_steal_pointer(&pass) : NULL;
}

void pass_free(Pass *pass)
{
    g_clear_pointer(&pass->diagnostics, g_ptr_array_unref);
    g_clear_pointer(&pass->checker, checker_free);
    g_clear_pointer(&pass->project, project_free);
    sources_free(pass->sources);
    arena_clear(&pass->coverage.arena);
    arena_clear(&pass->run.arena);
    arena_clear(&pass->arena);
    g_free(pass);
}

ExitStatus pass_status(const Pass *pass)
{
    for (guint i = 0; i < pass->diagnostics->len; i++)
        if (((const Diagnostic *)pass->diagnostics->pdata[i])->fails)
            return EXIT_FINDINGS;
    if (run_failed(&pass->run))
        return EXIT_FINDINGS;
    bool is_partial = pass->checker ? run_is_partial(&pass->run) : pass->coverage.files_failed.count > 0;
    return is_partial ? EXIT_TROUBLE : EXIT_CLEAN;
}
