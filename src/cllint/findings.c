// The cache holds the outcome of each part, and that of the whole, which spares a run in which nothing has
// changed the work of dividing the project. A fresh outcome goes through its bytes, just as a cached one.
#include "cllint/findings.h"

#include "base/hash.h"
#include "base/path.h"
#include "cllint/lone_kernels.h"
#include "cllint/outcome.h"
#include "host/analysis.h"
#include "project/parallel.h"
#include "report/terminal.h"
#include "rules/checker.h"

#include <stdatomic.h>

typedef struct {
    const Part *part;
    Arena arena;
    Reach *reach;
    uint64_t premises;
    DependencyLog *dependencies;
    Outcome outcome;
    bool is_focused;
} Task;

typedef struct {
    const Pass *pass;
    const RuleSettings *settings;
    const Analysis *analysis;
    Catalogue *catalogue;
    // What the tasks so far come to.
    DependencyLog *dependencies;
    Checker *checker;
    Reach *reach;
    GHashTable *done; // the tasks of earlier configurations, by their premises
    atomic_uint started;
} Evaluation;

static uint64_t hash_settings(const Pass *pass, const RuleSettings *settings)
{
    uint64_t numbers[] = {settings->target_version, settings->stack_warning, settings->stack_error,
                          pass->annotates};
    return hash_bytes(0, numbers, sizeof numbers);
}

static uint64_t digest_sought(Catalogue *catalogue, KernelNames sought)
{
    uint64_t digest = catalogue_mains_digest(catalogue);
    Arena scratch = {0};
    for (uint32_t i = 0; i < sought.count; i++)
        digest = hash_number(digest, catalogue_find(catalogue, &scratch, sought.items[i]).digest);
    arena_clear(&scratch);
    return digest;
}

static const char *first_file(const Part *part)
{
    return part->functions.items[0]->unit->file;
}

// The common parts of two projects are told apart by their first files.
static DependencyLog *dependency_log_of(const Evaluation *evaluation, const Task *task)
{
    uint64_t subject =
        hash_text(hash_settings(evaluation->pass, evaluation->settings), first_file(task->part));
    return dependency_log_new(evaluation->pass->project, hash_text(subject, task->part->name),
                              task->premises);
}

static GBytes *evaluate_part(const Evaluation *evaluation, Task *task)
{
    const Pass *pass = evaluation->pass;
    Sources *sources = sources_borrow(pass->sources);
    KernelLibrary *kernels =
        kernel_library_new(pass->project, evaluation->catalogue, task->dependencies, sources);
    Checker *checker = checker_new(all_rules, evaluation->settings, sources);
    Evidence *evidence = evidence_new();
    SiteSet *sites = site_set_new();
    for (uint32_t i = 0; i < task->part->functions.count; i++)
        checker_check_function(checker, task->part->functions.items[i]);
    Annotations annotations = {0};
    g_autoptr(Annotator) annotator = annotator_new(&task->arena, &annotations);
    Observer observer = checker_observer(checker, evidence);
    analyse(evaluation->analysis, task->part, kernels,
            pass->annotates ? annotator_observer(annotator, kernels, sources, observer) : observer, evidence,
            task->reach, sites);

    g_autoptr(GList) paths = sources_paths(sources);
    for (const GList *path = paths; path; path = path->next)
        if (path->data)
            dependency_log_observe(task->dependencies, path->data);
    g_autoptr(GPtrArray) found = checker_findings(checker);
    Outcome outcome = {
        {(Diagnostic **)found->pdata, found->len},        kernel_library_checked(kernels),
        .sites = site_set_list(sites, &task->arena),      .annotations = annotations,
        .reached = reach_list(task->reach, &task->arena), .sought = kernel_library_sought(kernels)};
    outcome.sought_digest = digest_sought(evaluation->catalogue, outcome.sought);
    GBytes *bytes = outcome_encode(&outcome);

    checker_free(checker);
    site_set_free(sites);
    evidence_free(evidence);
    kernel_library_free(kernels);
    sources_free(sources);
    return bytes;
}

static bool recall_part(const Evaluation *evaluation, Task *task)
{
    g_autoptr(DependencyLog) dependencies = dependency_log_of(evaluation, task);
    g_autoptr(GBytes) bytes = dependency_log_recall(dependencies);
    if (!outcome_decode(&task->outcome, &task->arena, bytes) ||
        task->outcome.sought_digest != digest_sought(evaluation->catalogue, task->outcome.sought))
        return false;
    task->dependencies = g_steal_pointer(&dependencies);
    return true;
}

// An editor cannot wait for a large part. Its first look starts only from the functions of the edited files.
static bool narrow_to_focus(const Evaluation *evaluation, Task *task)
{
    enum { LARGE_PART = 100000 };
    if (!evaluation->pass->focus || task->part->size < LARGE_PART)
        return false;
    Part *narrow = arena_copy(&task->arena, task->part, sizeof *narrow);
    narrow->functions.count = narrow->functions.capacity = narrow->size = 0;
    for (uint32_t i = 0; i < task->part->functions.count; i++) {
        const IrFunction *function = task->part->functions.items[i];
        if (pass_focuses_on(evaluation->pass, function->span.file)) {
            LIST_PUSH(&task->arena, &narrow->functions, function);
            narrow->size += function_effects(evaluation->analysis->effect_table, function).size;
        }
    }
    if (narrow->size > task->part->size / 2)
        return false;
    task->part = narrow;
    dependency_log_spoil(task->dependencies);
    return true;
}

static void run_task(void *item, void *data)
{
    Task *task = item;
    Evaluation *evaluation = data;
    unsigned number = ++evaluation->started;
    const Task *same = g_hash_table_lookup(evaluation->done, &task->premises);
    if (same)
        task->outcome = same->outcome;
    if (same || task->part->functions.count == 0 || recall_part(evaluation, task))
        return;
    if (project_is_slow(evaluation->pass->project))
        progress_show("Checking %u of %u: %s", number, evaluation->analysis->parts.count,
                      path_name(first_file(task->part)));
    task->dependencies = dependency_log_of(evaluation, task);
    task->is_focused = narrow_to_focus(evaluation, task);
    g_autoptr(GBytes) bytes = evaluate_part(evaluation, task);
    dependency_log_keep(task->dependencies, bytes);
    outcome_decode(&task->outcome, &task->arena, bytes);
}

static void merge(const Evaluation *evaluation, const Task *task)
{
    for (uint32_t i = 0; i < task->outcome.diagnostics.count; i++)
        checker_adopt(evaluation->checker, task->outcome.diagnostics.items[i]);
    for (uint32_t i = 0; i < task->outcome.reached.count; i++)
        reach_add(evaluation->reach, task->outcome.reached.items[i]);
    if (task->dependencies)
        dependency_log_adopt(evaluation->dependencies, task->dependencies);
}

// So that no thread is left alone with a large one at the end.
static int largest_first(const void *a, const void *b)
{
    uint64_t left = (*(Task *const *)a)->part->size, right = (*(Task *const *)b)->part->size;
    return (left < right) - (left > right);
}

static void run_tasks(Evaluation *evaluation, Task *tasks, uint32_t count)
{
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    for (uint32_t i = 0; i < count; i++)
        g_ptr_array_add(queue, &tasks[i]);
    g_ptr_array_sort(queue, largest_first);
    parallel_for(evaluation->pass->project->jobs, queue->pdata, count, run_task, evaluation);
    for (uint32_t i = 0; i < count; i++)
        merge(evaluation, &tasks[i]);
}

static void run_common_task(Evaluation *evaluation, Task *task)
{
    for (uint32_t i = 0; i < task->part->functions.count; i++)
        task->premises = hash_number(
            task->premises, reach_inherit(task->reach, evaluation->reach, task->part->functions.items[i]));
    run_tasks(evaluation, task, 1);
}

static void task_clear(Task *task)
{
    g_clear_pointer(&task->dependencies, dependency_log_free);
    reach_free(task->reach);
    arena_clear(&task->arena);
}

// What the configurations so far come to. It holds on to all that their findings point into.
typedef struct {
    Arena arena;
    DependencyLog *dependencies;
    Checker *checker;
    Reach *reach;
    GPtrArray *functions, *analyses, *tasks;
    GHashTable *done;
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
        // A part that did not change shares its findings with the first configuration.
        Diagnostic *d = arena_copy(&total->arena, found->pdata[i], sizeof *d);
        d->arena = &total->arena;
        d->notes.capacity = 0;
        if (project->switches.count == 0 || is_due_to_switches(project, d))
            checker_adopt(total->checker, d);
    }
}

static void evaluate_configuration(Total *total, Pass pass, Project *project, const RuleSettings *settings)
{
    pass.project = project;
    Analysis *analysis = analysis_new(project);
    g_autoptr(Catalogue) catalogue = catalogue_new(project);
    Evaluation evaluation = {&pass,
                             settings,
                             analysis,
                             catalogue,
                             total->dependencies,
                             checker_new(all_rules, settings, NULL),
                             reach_new(),
                             total->done};
    uint32_t count = analysis->parts.count;
    Task *tasks = ARENA_ARRAY(&total->arena, Task, count);
    for (uint32_t i = 0; i < count; i++)
        tasks[i] = (Task){&analysis->parts.items[i], .reach = reach_new(),
                          .premises = analysis->parts.items[i].digest};
    run_tasks(&evaluation, tasks, count - 1);
    run_common_task(&evaluation, &tasks[count - 1]);
    catalogue_observe(catalogue, total->dependencies);

    add_findings(total, project, evaluation.checker);
    ReachedList reached = reach_list(evaluation.reach, &total->arena);
    for (uint32_t i = 0; i < reached.count; i++)
        reach_add(total->reach, reached.items[i]);
    for (uint32_t i = 0; i < count; i++) {
        g_ptr_array_add(total->tasks, &tasks[i]);
        g_hash_table_insert(total->done, &tasks[i].premises, &tasks[i]);
    }
    analysis_list_functions(analysis, total->functions);
    g_ptr_array_add(total->analyses, analysis);
    reach_free(evaluation.reach);
    checker_free(evaluation.checker);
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
    g_autoptr(GHashTable) done = g_hash_table_new(g_int64_hash, g_int64_equal);
    Total total = {{0},
                   dependencies,
                   checker_new(all_rules, settings, NULL),
                   reach_new(),
                   functions,
                   analyses,
                   g_ptr_array_new_with_free_func((GDestroyNotify)task_clear),
                   done};
    evaluate_configuration(&total, *pass, pass->project, settings);
    for (uint32_t i = 0; i < pass->project->configurations.count; i++) {
        Project configured = project_configured(pass->project, &pass->project->configurations.items[i]);
        evaluate_configuration(&total, *pass, arena_copy(&total.arena, &configured, sizeof configured),
                               settings);
    }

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
