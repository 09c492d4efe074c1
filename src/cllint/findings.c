// Evaluates each configuration of a project, and merges the findings. The merged outcome is cached too, so a
// run in which nothing has changed need not divide the project into parts.
#include "cllint/findings.h"

#include "base/hash.h"
#include "cllint/lone_kernels.h"
#include "cllint/part_tasks.h"
#include "link/loader.h"

// The merged results of the configurations so far. It owns everything that their findings point into.
typedef struct {
    Arena arena;
    DependencyLog *dependencies;
    Checker *checker;
    Reach *reach;
    GPtrArray *functions, *analyses, *tasks;
} Total;

// Under other switches, only a finding that they bring about counts.
static bool is_due_to_switches(const Project *project, Diagnostic *d)
{
    Span *places = ARENA_ARRAY(d->arena, Span, d->notes.count + 1);
    places[0] = d->span;
    for (uint32_t i = 0; i < d->notes.count; i++)
        places[i + 1] = d->notes.items[i].span;
    const char *switches = project_switches_behind(project, d->arena, places, d->notes.count + 1);
    if (switches && *switches)
        remark(d, "this is in a build with %s", switches);
    return switches;
}

static void add_findings(Total *total, const Project *project, Checker *checker)
{
    g_autoptr(GPtrArray) found = checker_findings(checker);
    for (guint i = 0; i < found->len; i++) {
        Diagnostic *d = found->pdata[i];
        if (project->switches.count == 0 || is_due_to_switches(project, d))
            checker_adopt(total->checker, d);
    }
}

static void begin_evaluation(Evaluation *evaluation, Total *total, Pass pass, Project *project,
                             const RuleSettings *settings)
{
    pass.project = project;
    Analysis *analysis = analysis_new(project);
    g_ptr_array_add(total->analyses, analysis);
    *evaluation = (Evaluation){arena_copy(&total->arena, &pass, sizeof pass),
                               settings,
                               analysis,
                               catalogue_new(project),
                               ARENA_ARRAY(&total->arena, Task, analysis->parts.count),
                               total->dependencies,
                               checker_new(all_rules, settings, NULL),
                               reach_new()};
    for (uint32_t i = 0; i < analysis->parts.count; i++) {
        const Part *part = &analysis->parts.items[i];
        evaluation->tasks[i] = (Task){evaluation, part, .reach = reach_new(), .premises = part->digest};
        g_ptr_array_add(total->tasks, &evaluation->tasks[i]);
    }
}

static void end_evaluation(Evaluation *evaluation, Total *total)
{
    catalogue_observe(evaluation->catalogue, total->dependencies);
    add_findings(total, evaluation->pass->project, evaluation->checker);
    ReachedList reached = reach_list(evaluation->reach, &total->arena);
    for (uint32_t i = 0; i < reached.count; i++)
        reach_add(total->reach, reached.items[i]);
    analysis_list_functions(evaluation->analysis, total->functions);
    reach_free(evaluation->reach);
    checker_free(evaluation->checker);
    catalogue_free(evaluation->catalogue);
}

static void evaluate_configurations(Total *total, const Pass *pass, const RuleSettings *settings)
{
    uint32_t count = 1 + pass->project->configurations.count;
    Evaluation *evaluations = ARENA_ARRAY(&total->arena, Evaluation, count);
    Project *projects = ARENA_ARRAY(&total->arena, Project, count);
    // This changes units that the configurations share, so it comes before any is analysed.
    for (uint32_t i = 0; i < count; i++) {
        projects[i] = i ? project_configured(pass->project, &pass->project->configurations.items[i - 1])
                        : *pass->project;
        resolve_loaded_functions(&projects[i]);
    }
    for (uint32_t i = 0; i < count; i++)
        begin_evaluation(&evaluations[i], total, *pass, &projects[i], settings);
    evaluate_parts(evaluations, count);
    for (uint32_t i = 0; i < count; i++)
        end_evaluation(&evaluations[i], total);
}

static void add_lone_kernels(Total *total, const Pass *pass, const Setup *setup, Outcome *outcome)
{
    CheckedKernels launched = {0};
    for (guint t = 0; t < total->tasks->len; t++) {
        CheckedKernels checked = ((const Task *)total->tasks->pdata[t])->outcome.checked;
        for (uint32_t i = 0; i < checked.count; i++)
            LIST_PUSH(&total->arena, &launched, checked.items[i]);
    }
    g_autoptr(Catalogue) catalogue = catalogue_new(pass->project);
    check_lone_kernels(
        &(LoneCheck){pass, setup, catalogue, total->dependencies, total->checker, &total->arena}, launched,
        outcome);
}

static KernelSites all_sites(Total *total)
{
    SiteSet *set = site_set_new();
    for (guint t = 0; t < total->tasks->len; t++) {
        KernelSites sites = ((const Task *)total->tasks->pdata[t])->outcome.sites;
        for (uint32_t i = 0; i < sites.count; i++)
            site_set_add(set, sites.items[i]);
    }
    g_autoptr(GPtrArray) spellings = g_ptr_array_new();
    for (guint i = 0; i < total->analyses->len; i++)
        spellings_list(((const Analysis *)total->analyses->pdata[i])->spellings, spellings);
    site_set_complete(set, spellings);
    KernelSites sites = site_set_list(set, &total->arena);
    site_set_free(set);
    return sites;
}

static Annotations all_annotations(Total *total)
{
    Annotations all = {0};
    g_autoptr(Annotator) annotator = annotator_new(&total->arena, &all);
    for (guint t = 0; t < total->tasks->len; t++) {
        Annotations annotations = ((const Task *)total->tasks->pdata[t])->outcome.annotations;
        for (uint32_t i = 0; i < annotations.count; i++)
            annotator_add(annotator, annotations.items[i]);
    }
    return all;
}

static GBytes *evaluate_project(Pass *pass, const Setup *setup, DependencyLog *dependencies)
{
    const RuleSettings *settings = &setup->config->settings;
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    g_autoptr(GPtrArray) analyses = g_ptr_array_new_with_free_func((GDestroyNotify)analysis_free);
    Total total = {{0},
                   dependencies,
                   checker_new(all_rules, settings, NULL),
                   reach_new(),
                   functions,
                   analyses,
                   g_ptr_array_new_with_free_func((GDestroyNotify)task_clear)};
    evaluate_configurations(&total, pass, settings);

    for (guint t = 0; t < total.tasks->len; t++)
        pass->is_focused |= ((const Task *)total.tasks->pdata[t])->is_focused;

    Coverage coverage = {0};
    reach_describe(total.reach, functions, &coverage);
    Outcome outcome = {
        .sites = all_sites(&total), .annotations = all_annotations(&total), .cut_short = coverage.cut_short};
    add_lone_kernels(&total, pass, setup, &outcome);
    g_autoptr(GPtrArray) found = checker_findings(total.checker);
    outcome.diagnostics.items = (Diagnostic **)found->pdata;
    outcome.diagnostics.count = found->len;
    GBytes *bytes = outcome_encode(&outcome);
    arena_clear(&coverage.arena);
    reach_free(total.reach);
    checker_free(total.checker);
    g_ptr_array_unref(total.tasks);
    arena_clear(&total.arena);
    return bytes;
}

static DependencyLog *dependency_log_of_project(const Pass *pass, const Setup *setup)
{
    const Project *project = pass->project;
    uint64_t subject =
        hash_number(hash_settings(pass, &setup->config->settings), lone_kernels_digest(project, setup));
    uint64_t premises = 0;
    for (uint32_t i = 0; i < project->units.count; i++)
        subject = hash_text(subject, project->units.items[i]->file);
    for (uint32_t i = 0; i < project->parses.count; i++)
        premises = hash_number(premises, project->parses.items[i]->identity);
    return dependency_log_new(project, hash_number(subject, project->units.count), premises);
}

void find_in_source(Pass *pass, const Setup *setup)
{
    g_autoptr(DependencyLog) dependencies = dependency_log_of_project(pass, setup);
    g_autoptr(GBytes) recalled = dependency_log_recall(dependencies);
    Outcome outcome;
    if (!outcome_decode(&outcome, &pass->arena, recalled)) {
        g_autoptr(GBytes) fresh = evaluate_project(pass, setup, dependencies);
        dependency_log_keep(dependencies, fresh);
        outcome_decode(&outcome, &pass->arena, fresh);
    }
    for (uint32_t i = 0; i < outcome.sites.count; i++)
        coverage_add_site(&pass->coverage, outcome.sites.items[i]);
    pass->annotations = outcome.annotations;
    pass->coverage.kernels = outcome.kernels;
    pass->coverage.kernels_unchecked = outcome.kernels_unchecked;
    pass->coverage.cut_short = outcome.cut_short;
    pass->diagnostics = g_ptr_array_new();
    for (uint32_t i = 0; i < outcome.diagnostics.count; i++)
        g_ptr_array_add(pass->diagnostics, outcome.diagnostics.items[i]);
}
