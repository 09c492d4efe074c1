#include "cllint/part_tasks.h"

#include "base/hash.h"
#include "base/path.h"
#include "project/parallel.h"
#include "report/terminal.h"

#include <stdatomic.h>

typedef struct {
    unsigned total;
    atomic_uint started;
} Schedule;

uint64_t hash_settings(const Pass *pass, const RuleSettings *settings)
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
    return true;
}

static void run_task(void *item, void *data)
{
    Task *task = item;
    Schedule *schedule = data;
    const Evaluation *evaluation = task->evaluation;
    unsigned number = ++schedule->started;
    if (!task->part->is_novel || recall_part(evaluation, task))
        return;
    if (project_is_slow(evaluation->pass->project))
        progress_show("Checking %u of %u: %s", number, schedule->total, path_name(first_file(task->part)));
    task->dependencies = dependency_log_of(evaluation, task);
    task->is_focused = narrow_to_focus(evaluation, task);
    if (task->is_focused || evaluation->pass->has_drafts)
        dependency_log_spoil(task->dependencies);
    g_autoptr(GBytes) bytes = evaluate_part(evaluation, task);
    dependency_log_keep(task->dependencies, bytes);
    // A fresh outcome is decoded from its bytes too, so that it cannot differ from a cached one.
    outcome_decode(&task->outcome, &task->arena, bytes);
}

static void merge(Task *task)
{
    const Evaluation *evaluation = task->evaluation;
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

static void run_tasks(Schedule *schedule, GPtrArray *tasks, unsigned jobs)
{
    g_autoptr(GPtrArray) queue = g_ptr_array_copy(tasks, NULL, NULL);
    g_ptr_array_sort(queue, largest_first);
    parallel_for(jobs, queue->pdata, queue->len, run_task, schedule);
    for (guint i = 0; i < tasks->len; i++)
        merge(tasks->pdata[i]);
}

static void inherit_reach(Task *task)
{
    for (uint32_t i = 0; i < task->part->functions.count; i++)
        task->premises = hash_number(task->premises, reach_inherit(task->reach, task->evaluation->reach,
                                                                   task->part->functions.items[i]));
}

void evaluate_parts(Evaluation *evaluations, uint32_t count)
{
    g_autoptr(GPtrArray) programs = g_ptr_array_new(), common = g_ptr_array_new();
    for (const Evaluation *each = evaluations; each < evaluations + count; each++)
        for (uint32_t i = 0; i < each->analysis->parts.count; i++)
            g_ptr_array_add(i + 1 < each->analysis->parts.count ? programs : common, &each->tasks[i]);
    Schedule schedule = {programs->len + common->len};
    run_tasks(&schedule, programs, evaluations->pass->project->jobs);
    for (guint i = 0; i < common->len; i++)
        inherit_reach(common->pdata[i]);
    run_tasks(&schedule, common, evaluations->pass->project->jobs);
}

void task_clear(Task *task)
{
    g_clear_pointer(&task->dependencies, dependency_log_free);
    reach_free(task->reach);
    arena_clear(&task->arena);
}
