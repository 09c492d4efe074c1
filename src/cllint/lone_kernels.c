// Each file is one task, with its own place in the cache.
#include "cllint/lone_kernels.h"

#include "base/hash.h"
#include "kernel/hazard/hazard.h"
#include "kernel/lone.h"
#include "project/parallel.h"
#include "query/syntax.h"

typedef struct {
    const char *file;
    LIST(const IrNode *) strings; // with kernels, where it is a host's file
    CheckedKernels launched;      // in this file
    Arena arena;
    DependencyLog *dependencies;
    Outcome outcome;
} KernelTask;

static bool is_named(const Setup *setup, const char *file)
{
    for (char **path = setup->arguments->paths; path && *path; path++)
        if (path_in(NULL, *path) == file)
            return true;
    return false;
}

static uint64_t hash_options(const Setup *setup)
{
    uint64_t hash = hash_bytes(0, setup->arguments->local_size, sizeof setup->arguments->local_size);
    hash = hash_bytes(hash, setup->arguments->global_size, sizeof setup->arguments->global_size);
    for (char **flag = setup->project.flags; *flag; flag++)
        hash = hash_text(hash, *flag);
    return hash;
}

uint64_t lone_kernels_digest(const Project *project, const Setup *setup)
{
    uint64_t digest = hash_options(setup);
    for (uint32_t i = 0; i < project->kernel_inputs.count; i++) {
        const char *file = project->kernel_inputs.items[i];
        digest = hash_number(hash_text(digest, file), is_named(setup, file));
    }
    return digest;
}

static bool is_launched(const KernelTask *task, Span kernel)
{
    for (uint32_t i = 0; i < task->launched.count; i++)
        if (span_equal(task->launched.items[i].span, kernel))
            return true;
    return false;
}

static Slice slice_of(const IrNode *literal)
{
    return (Slice){literal->string->bytes, literal->string->length};
}

static bool has_unlaunched_kernels(const KernelTask *task, const IrNode *literal)
{
    uint32_t launched = 0;
    for (uint32_t i = 0; i < task->launched.count; i++)
        launched += span_holds(literal->span, task->launched.items[i].span);
    return count_kernels(slice_of(literal)) > launched;
}

static GBytes *check_file(const LoneCheck *check, KernelTask *task)
{
    const Arguments *arguments = check->setup->arguments;
    Sources *sources = sources_borrow(check->pass->sources);
    KernelLibrary *library =
        kernel_library_new(check->pass->project, check->catalogue, task->dependencies, sources);
    Checker *checker = checker_new(all_rules, &check->setup->config->settings, sources);
    bool was_named = is_named(check->setup, task->file);
    LoneFile lone = {0};
    for (uint32_t i = 0; i < task->strings.count; i++)
        if (has_unlaunched_kernels(task, task->strings.items[i]))
            lone_string_read(library, task->strings.items[i], &lone);
    if (!task->strings.count && (count_kernels(source_file(sources, task->file)) > task->launched.count ||
                                 (was_named && !task->launched.count)))
        lone = lone_file_read(library, task->file, check->setup->project.flags, was_named);

    Launch launch = launch_without_host(arguments->local_size, arguments->global_size);
    if (lone.error)
        checker_check_kernel_error(checker, lone.compilation, lone.error);
    for (uint32_t i = 0; i < lone.kernels.count; i++)
        if (!is_launched(task, lone.kernels.items[i]->span))
            checker_check_kernel(checker, library, lone.kernels.items[i], &launch);

    g_autoptr(GList) paths = sources_paths(sources);
    for (const GList *path = paths; path; path = path->next)
        if (path->data)
            dependency_log_observe(task->dependencies, path->data);
    g_autoptr(GPtrArray) found = checker_findings(checker);
    GBytes *bytes = outcome_encode(&(Outcome){{(Diagnostic **)found->pdata, found->len},
                                              .checked = kernel_library_checked(library),
                                              .kernels_unchecked = lone.gaps});
    checker_free(checker);
    kernel_library_free(library);
    sources_free(sources);
    return bytes;
}

static DependencyLog *dependency_log_of(const LoneCheck *check, const KernelTask *task)
{
    uint64_t subject =
        hash_number(hash_text(hash_options(check->setup), task->file), is_named(check->setup, task->file));
    uint64_t premises = catalogue_mains_digest(check->catalogue);
    for (uint32_t i = 0; i < task->launched.count; i++)
        premises = hash_number(premises, task->launched.items[i].span.begin);
    for (uint32_t i = 0; i < task->strings.count; i++) {
        const IrNode *literal = task->strings.items[i];
        premises = hash_number(hash_text(premises, literal->string->bytes), literal->span.begin);
    }
    return dependency_log_new(check->pass->project, subject, premises);
}

static void run_task(void *item, void *data)
{
    KernelTask *task = item;
    task->dependencies = dependency_log_of(data, task);
    const Pass *pass = ((const LoneCheck *)data)->pass;
    if (pass->is_focused && !pass_focuses_on(pass, task->file))
        return;
    g_autoptr(GBytes) recalled = dependency_log_recall(task->dependencies);
    if (outcome_decode(&task->outcome, &task->arena, recalled))
        return;
    dependency_log_free(task->dependencies);
    task->dependencies = dependency_log_of(data, task);
    g_autoptr(GBytes) bytes = check_file(data, task);
    dependency_log_keep(task->dependencies, bytes);
    outcome_decode(&task->outcome, &task->arena, bytes);
}

// A kernel that is built in several ways counts once, and as checked only if it always was.
static void add_kernel(Arena *arena, CheckedKernels *all, CheckedKernel kernel)
{
    for (uint32_t i = all->count; i-- > 0;) {
        CheckedKernel *known = &all->items[i];
        if (span_equal(known->span, kernel.span) && g_str_equal(known->name, kernel.name)) {
            known->is_partial |= kernel.is_partial;
            known->is_cut_short |= kernel.is_cut_short;
            return;
        }
    }
    kernel.name = g_intern_string(kernel.name);
    LIST_PUSH(arena, all, kernel);
}

static void add_gap(Arena *arena, Outcome *outcome, Span span, const char *reason)
{
    LIST_PUSH(arena, &outcome->kernels_unchecked, (Gap){span, arena_printf(arena, "%s", reason)});
}

static void merge(const LoneCheck *check, const KernelTask *task, CheckedKernels *all, Outcome *outcome)
{
    g_autoptr(GBytes) bytes = outcome_encode(&task->outcome);
    Outcome own;
    outcome_decode(&own, check->arena, bytes);
    for (uint32_t i = 0; i < own.diagnostics.count; i++)
        checker_adopt(check->checker, own.diagnostics.items[i]);
    for (uint32_t i = 0; i < own.checked.count; i++)
        add_kernel(check->arena, all, own.checked.items[i]);
    for (const Gap *gap = own.kernels_unchecked.items;
         gap && gap < own.kernels_unchecked.items + own.kernels_unchecked.count; gap++)
        if (!is_launched(task, gap->span))
            add_gap(check->arena, outcome, gap->span, gap->reason);
    dependency_log_adopt(check->dependencies, task->dependencies);
}

static void count_kernels_checked(Arena *arena, CheckedKernels all, Outcome *outcome)
{
    outcome->kernels = all.count + outcome->kernels_unchecked.count;
    for (uint32_t i = 0; i < all.count; i++) {
        const CheckedKernel *kernel = &all.items[i];
        if (kernel->is_cut_short || kernel->is_partial)
            add_gap(arena, outcome, kernel->span,
                    arena_printf(arena, "kernel '%s' %s; use cldiag --run", kernel->name,
                                 kernel->is_partial
                                     ? "has code that does not parse, or that depends on macros "
                                       "that are not known"
                                     : "is too long to follow to its end"));
    }
}

typedef struct {
    GArray *tasks;
    GHashTable *indexes; // a file to 1 + the index of its task
    GHashTable *hosts;   // the input files that are not kernel source
} Tasks;

static KernelTask *task_for(Tasks *tasks, const char *file)
{
    if (!g_hash_table_contains(tasks->indexes, file)) {
        g_array_append_vals(tasks->tasks, &(KernelTask){file}, 1);
        g_hash_table_insert(tasks->indexes, (void *)file, GUINT_TO_POINTER(tasks->tasks->len));
    }
    return &g_array_index(tasks->tasks, KernelTask,
                          GPOINTER_TO_UINT(g_hash_table_lookup(tasks->indexes, file)) - 1);
}

// Whole kernels only. A header's string is in each unit that uses it.
static bool add_string(const IrNode *node, void *data)
{
    Tasks *tasks = data;
    const char *text = node->kind == IR_STRING && node->span.file ? node->string->bytes : "";
    if (!strchr(text, '}') || !strstr(text, "kernel") || !strstr(text, "void") ||
        !g_hash_table_contains(tasks->hosts, node->span.file))
        return true;
    KernelTask *task = task_for(tasks, node->span.file);
    for (uint32_t i = 0; i < task->strings.count; i++)
        if (span_equal(task->strings.items[i]->span, node->span))
            return true;
    LIST_PUSH(&task->arena, &task->strings, node);
    return true;
}

static GArray *list_tasks(const Project *project)
{
    g_autoptr(GHashTable) indexes = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) hosts = g_hash_table_new(NULL, NULL);
    Tasks tasks = {g_array_new(false, false, sizeof(KernelTask)), indexes, hosts};
    for (uint32_t i = 0; i < project->kernel_inputs.count; i++)
        task_for(&tasks, project->kernel_inputs.items[i]);
    for (uint32_t i = 0; i < project->inputs.count; i++)
        if (!g_hash_table_contains(indexes, project->inputs.items[i]))
            g_hash_table_add(hosts, (void *)project->inputs.items[i]);
    for (uint32_t u = 0; u < project->units.count; u++) {
        const IrUnit *unit = project->units.items[u];
        for (uint32_t i = 0; i < unit->globals.count; i++)
            ir_walk(unit->globals.items[i]->initializer, add_string, &tasks);
        for (uint32_t i = 0; i < unit->functions.count; i++)
            ir_walk(unit->functions.items[i]->body, add_string, &tasks);
    }
    return tasks.tasks;
}

void check_lone_kernels(const LoneCheck *check, CheckedKernels launched, Outcome *outcome)
{
    const Project *project = check->pass->project;
    g_autoptr(GArray) list = list_tasks(project);
    KernelTask *tasks = (KernelTask *)list->data;
    uint32_t count = list->len;
    CheckedKernels all = {0};
    for (uint32_t i = 0; i < launched.count; i++)
        add_kernel(check->arena, &all, launched.items[i]);

    g_autofree void **queue = g_new(void *, count);
    for (uint32_t t = 0; t < count; t++) {
        for (uint32_t i = 0; i < all.count; i++)
            if (all.items[i].span.file == tasks[t].file)
                LIST_PUSH(&tasks[t].arena, &tasks[t].launched, all.items[i]);
        queue[t] = &tasks[t];
    }
    parallel_for(project->jobs, queue, count, run_task, (void *)check);
    for (uint32_t t = 0; t < count; t++) {
        merge(check, &tasks[t], &all, outcome);
        dependency_log_free(tasks[t].dependencies);
        arena_clear(&tasks[t].arena);
    }
    count_kernels_checked(check->arena, all, outcome);
}
