#include "rules/checker.h"

#include "api/status.h"
#include "rules/blame.h"
#include "rules/kernels.h"
#include "rules/phrases.h"
#include "witness/evidence.h"

typedef struct {
    const RuleInfo *rule;
    Span span;
    uint64_t place;         // 0 for a finding that is not from a step
    const Verdict *verdict; // of a finding on a path through the source; else NULL
    const Chain *chain;     // may be NULL
    Span origin;
    Diagnostic *diagnostic;
} Finding;

struct Checker {
    RuleContext context; // first, so that report() finds the checker
    const Rule *const *rules;
    Arena arena, scratch;
    GHashTable *finding_set; // those with no verdict
    LIST(Finding *) findings;

    Evidence *evidence; // NULL in a run
    CallTree *calls;
    GHashTable *installed_files; // a set, of the wrappers in the system's headers, which the user cannot mend
    const Chain *chain;          // of the step at hand
    Model *model;                // of a run
    const Rule *rule;            // the one that is being asked
    Claim claim;                 // what it has asked of the path since it last reported
    bool is_aftermath;
    int failure;             // the status of a live call that failed, until a finding explains it
    bool has_error;          // a rule has reported one at this step
    GPtrArray *new_findings; // of this step
};

static guint hash_rule_and_span(const void *key)
{
    const Finding *finding = key;
    return g_direct_hash(finding->rule) + g_direct_hash(finding->span.file) + finding->span.begin * 31 +
           finding->span.line;
}

static gboolean same_rule_and_span(const void *first, const void *second)
{
    const Finding *a = first, *b = second;
    return a->rule == b->rule && span_equal(a->span, b->span) && span_equal(a->origin, b->origin);
}

static guint hash_finding(const void *key)
{
    return hash_rule_and_span(key) + (guint)((const Finding *)key)->place;
}

static gboolean same_finding(const void *a, const void *b)
{
    return same_rule_and_span(a, b) && ((const Finding *)a)->place == ((const Finding *)b)->place;
}

Checker *checker_new(const Rule *const *rules, const RuleSettings *settings, Sources *sources)
{
    Checker *checker = g_new0(Checker, 1);
    checker->context = (RuleContext){settings, sources, &checker->scratch};
    checker->rules = rules;
    checker->calls = call_tree_new();
    checker->installed_files = g_hash_table_new(NULL, NULL);
    checker->finding_set = g_hash_table_new(hash_finding, same_finding);
    checker->new_findings = g_ptr_array_new();
    return checker;
}

void checker_free(Checker *checker)
{
    g_hash_table_unref(checker->finding_set);
    g_hash_table_unref(checker->installed_files);
    call_tree_free(checker->calls);
    g_ptr_array_unref(checker->new_findings);
    arena_clear(&checker->arena);
    arena_clear(&checker->scratch);
    g_free(checker);
}

static Finding *find_finding(Checker *checker, Finding key)
{
    Finding *finding = g_hash_table_lookup(checker->finding_set, &key);
    if (!finding) {
        finding = arena_copy(&checker->arena, &key, sizeof key);
        g_hash_table_add(checker->finding_set, finding);
        LIST_PUSH(&checker->arena, &checker->findings, finding);
    }
    return finding;
}

void checker_adopt(Checker *checker, Diagnostic *d)
{
    Finding *finding = find_finding(checker, (Finding){d->rule, d->span, .origin = d->origin});
    if (!finding->diagnostic || d->severity > finding->diagnostic->severity)
        finding->diagnostic = d;
}

// An error is taken to be the cause of a failure in its call. A warning has to predict that status.
static bool explains(const Diagnostic *d, int status)
{
    return d->severity == SEVERITY_ERROR ||
           (d->severity == SEVERITY_WARNING && diagnostic_mentions(d, status_name(status)));
}

// NULL where the path adds nothing to what is known of the claim.
static Finding *claim_finding(Checker *checker, Finding key, Severity severity)
{
    Claim claim = checker->claim;
    claim.subject = key.rule;
    claim.span = key.span;
    claim.rank = severity;
    key.chain = checker->chain;
    key.verdict = evidence_claim(checker->evidence, &claim);
    if (!key.verdict)
        return NULL;
    Finding *finding = arena_copy(&checker->arena, &key, sizeof key);
    LIST_PUSH(&checker->arena, &checker->findings, finding);
    return finding;
}

G_GNUC_PRINTF(4, 0)
static Diagnostic *add_finding(Checker *checker, Severity severity, Span span, const char *format,
                               va_list arguments)
{
    const Site *site = checker->context.site;
    Finding key = {&checker->rule->info, span, site ? site->place : 0};
    Finding *finding =
        site && checker->evidence ? claim_finding(checker, key, severity) : find_finding(checker, key);
    checker->claim = (Claim){.premise = number_of(1)};
    checker->has_error |= severity == SEVERITY_ERROR;
    if (!finding)
        return NULL;

    Diagnostic *earlier = finding->diagnostic;
    if (!earlier || severity > earlier->severity) {
        const char *message = arena_vprintf(&checker->arena, format, arguments);
        finding->diagnostic = diagnostic_new(&checker->arena, &checker->rule->info, span, message);
        finding->diagnostic->severity = severity;
        finding->diagnostic->count = earlier ? earlier->count : 0;
        g_ptr_array_add(checker->new_findings, finding->diagnostic);
    } else if (checker->failure && explains(earlier, checker->failure)) {
        checker->failure = 0;
    }
    finding->diagnostic->count += site && !checker->evidence;
    return finding->diagnostic == earlier ? NULL : finding->diagnostic;
}

static const PathCondition *path_of(const RuleContext *ctx)
{
    const Checker *checker = (const Checker *)ctx;
    return ctx->site && checker->evidence ? evidence_path(checker->evidence) : NULL;
}

static bool rest_on(RuleContext *ctx, Number premise, bool is_partial)
{
    ((Checker *)ctx)->claim = (Claim){.premise = premise, .is_partial = is_partial};
    return true;
}

bool must(RuleContext *ctx, Number condition)
{
    if (!condition.sum || !path_of(ctx))
        return !condition.sum && condition.constant;
    return path_truth(path_of(ctx), condition) == TRUTH_YES && rest_on(ctx, condition, false);
}

bool can_exceed(RuleContext *ctx, Number a, Number b)
{
    Number excess = number_sub(a, b);
    if (!path_of(ctx) || number_freedom(excess) == FREEDOM_GUESS)
        return false;
    int64_t most = path_interval(path_of(ctx), excess).high;
    return most > 0 && most < number_interval(excess, NULL).high / 2 && rest_on(ctx, number_less(b, a), true);
}

void require_cause(RuleContext *ctx)
{
    ((Checker *)ctx)->claim.needs_cause = true;
}

Diagnostic *report(RuleContext *ctx, Span span, const char *format, ...)
{
    Checker *checker = (Checker *)ctx;
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *d = add_finding(checker, checker->rule->info.severity, span, format, arguments);
    va_end(arguments);
    return d;
}

Diagnostic *report_as(RuleContext *ctx, Severity severity, Span span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *d = add_finding((Checker *)ctx, severity, span, format, arguments);
    va_end(arguments);
    return d;
}

Diagnostic *report_times(RuleContext *ctx, uint64_t count, Span span, const char *format, ...)
{
    Checker *checker = (Checker *)ctx;
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *d = add_finding(checker, checker->rule->info.severity, span, format, arguments);
    va_end(arguments);
    find_finding(checker, (Finding){&checker->rule->info, span, ctx->site->place})->diagnostic->count +=
        count - 1;
    return d;
}

#define ASK_RULES(checker, hook, ...)                                                  \
    for (const Rule *const *rule = (checker)->rules; *rule; rule++)                    \
        if ((*rule)->hook && ((*rule)->judges_clean_up || !(checker)->is_aftermath)) { \
            (checker)->claim = (Claim){.premise = number_of(1)};                       \
            (checker)->rule = *rule;                                                   \
            (*rule)->hook(__VA_ARGS__);                                                \
        }

void checker_check_function(Checker *checker, const IrFunction *function)
{
    checker->is_aftermath = false;
    checker->context.model = NULL;
    checker->context.site = NULL;
    ASK_RULES(checker, on_function, &checker->context, function)
    arena_clear(&checker->scratch);
}

void checker_check_kernel(Checker *checker, KernelLibrary *library, const Signature *signature,
                          const Launch *launch)
{
    Hazards hazards = kernel_hazards(library, &checker->scratch, signature, launch);
    for (uint32_t i = 0; i < hazards.count; i++)
        ASK_RULES(checker, on_hazard, &checker->context, &hazards.items[i])
}

void checker_check_kernel_error(Checker *checker, const Compilation *compilation, const IrError *error)
{
    ASK_RULES(checker, on_kernel_error, &checker->context, compilation, error)
}

static void observe_launch(Checker *checker, const Call *call)
{
    const Kernel *kernel = launched_body(call);
    if (!kernel || checker->failure)
        return;
    Launch launch = launch_of(call, kernel);
    checker_check_kernel(checker, kernel->binding->library, kernel->signature, &launch);
}

static void observe_call(Checker *checker, const Call *call)
{
    checker->failure = call->is_live ? call->status : 0;
    checker->has_error = false;
    ASK_RULES(checker, on_call, &checker->context, call)
    observe_launch(checker, call);
    for (guint i = 0; checker->failure && i < checker->new_findings->len; i++)
        if (explains(checker->new_findings->pdata[i], checker->failure))
            checker->failure = 0;
    if (call->is_live && call->status ? checker->failure : !checker->has_error)
        ASK_RULES(checker, on_unexplained, &checker->context, call)
}

const GPtrArray *checker_new_findings(const Checker *checker)
{
    return checker->new_findings;
}

// A call whose kernel is unknown does not show that its helper is right.
static bool can_be_judged(const Step *step)
{
    if (step->kind != STEP_CALL || step->is_aftermath)
        return false;
    const Object *kernel = call_handle(step->call, ROLE_KERNEL);
    return !kernel || !model_unmatched_reason(kernel);
}

static void observe(void *data, const Model *model, const Step *step)
{
    Checker *checker = data;
    RuleContext *ctx = &checker->context;
    ctx->model = model;
    ctx->site = step->site;
    if (step->site && step->site->function && step->site->function->is_installed)
        g_hash_table_add(checker->installed_files, (void *)step->site->span.file);
    if (checker->new_findings->len)
        g_ptr_array_set_size(checker->new_findings, 0);
    checker->is_aftermath = step->is_aftermath;
    checker->chain =
        checker->evidence && can_be_judged(step) ? call_tree_add(checker->calls, step->site) : NULL;
    switch (step->kind) {
    case STEP_CALL:
        observe_call(checker, step->call);
        break;
    case STEP_HOST_ACCESS:
        ASK_RULES(checker, on_host_access, ctx, &step->access)
        break;
    case STEP_HOST_END:
        ASK_RULES(checker, on_host_end, ctx, step->ended)
        break;
    case STEP_MISUSE:
        ASK_RULES(checker, on_misuse, ctx, &step->misuse)
        break;
    case STEP_LOSS:
        ASK_RULES(checker, on_loss, ctx, &step->loss)
        break;
    case STEP_CLOCK:
        ASK_RULES(checker, on_clock, ctx)
        break;
    case STEP_HOST_WAIT:
        ASK_RULES(checker, on_host_wait, ctx)
        break;
    case STEP_SEARCH_END:
        ASK_RULES(checker, on_search_end, ctx, step->failed)
        break;
    case STEP_NULL_ACCESS:
        ASK_RULES(checker, on_null_access, ctx, step->failed)
        break;
    case STEP_EXIT:
        ASK_RULES(checker, on_exit, ctx)
        break;
    case STEP_BREAK_OFF:
        ASK_RULES(checker, on_break_off, ctx)
        break;
    case STEP_CRASH:
        ASK_RULES(checker, on_crash, ctx, &step->crash)
        break;
    case STEP_KERNEL_FAULT:
        checker->failure = 0;
        ASK_RULES(checker, on_fault, ctx, step->fault)
        break;
    }
    arena_clear(&checker->scratch);
}

Observer checker_observer(Checker *checker, Evidence *evidence)
{
    checker->evidence = evidence;
    return (Observer){observe, checker};
}

Model *checker_begin_path(Checker *checker, KernelLibrary *kernels)
{
    checker->model = model_new(kernels, (Observer){observe, checker});
    return checker->model;
}

void checker_end_path(Checker *checker)
{
    model_free(checker->model);
    checker->model = NULL;
}

static bool stands(const Finding *finding)
{
    const Verdict *verdict = finding->verdict;
    if (!verdict || !finding->span.file)
        return finding->span.file;
    return verdict->stands &&
           !(verdict->is_excused &&
             (!verdict->expected_status || predicts_status(finding->diagnostic, verdict->expected_status)));
}

static void drop_fallen(Checker *checker)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < checker->findings.count; i++)
        if (stands(checker->findings.items[i]))
            checker->findings.items[kept++] = checker->findings.items[i];
    checker->findings.count = kept;
}

static void blame_callers(Checker *checker)
{
    g_autoptr(GHashTable) groups =
        g_hash_table_new_full(hash_rule_and_span, same_rule_and_span, NULL, (GDestroyNotify)g_array_unref);
    for (uint32_t i = 0; i < checker->findings.count; i++) {
        Finding *finding = checker->findings.items[i];
        GArray *group = g_hash_table_lookup(groups, finding);
        if (!group) {
            group = g_array_new(false, false, sizeof(Suspect));
            g_hash_table_insert(groups, finding, group);
        }
        g_array_append_vals(group, &(Suspect){finding->diagnostic, finding->chain, stands(finding)}, 1);
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, groups);
    for (GArray *group; g_hash_table_iter_next(&each, NULL, (void **)&group);)
        assign_blame((const Suspect *)group->data, group->len);
    for (uint32_t i = 0; i < checker->findings.count; i++) {
        Finding *finding = checker->findings.items[i];
        finding->span = finding->diagnostic->span;
        finding->origin = finding->diagnostic->origin;
    }
}

// What takes a certain caller or device is no error, since there may be none such.
static void apply_verdict(Diagnostic *d, const Verdict *verdict)
{
    if (verdict->is_latent)
        d->severity = MIN(d->severity, SEVERITY_WARNING);
    for (uint32_t i = 0; i < verdict->conditions.count; i++)
        add_note(d, verdict->conditions.items[i]);
}

// A path knows more than a look at the function alone, and a finding that needs no condition is the plainest.
static bool says_more(const Finding *finding, const Finding *kept)
{
    if (finding->diagnostic->severity != kept->diagnostic->severity)
        return finding->diagnostic->severity > kept->diagnostic->severity;
    if (finding->verdict && kept->verdict)
        return finding->verdict->conditions.count < kept->verdict->conditions.count;
    return finding->place && !kept->place;
}

GPtrArray *checker_findings(Checker *checker)
{
    blame_callers(checker);
    drop_fallen(checker);
    GPtrArray *kept = g_ptr_array_new();
    g_autoptr(GHashTable) positions = g_hash_table_new(hash_rule_and_span, same_rule_and_span);
    for (uint32_t i = 0; i < checker->findings.count; i++) {
        Finding *finding = checker->findings.items[i];
        if (g_hash_table_contains(checker->installed_files, finding->span.file))
            continue;
        if (finding->verdict)
            apply_verdict(finding->diagnostic, finding->verdict);
        guint position = GPOINTER_TO_UINT(g_hash_table_lookup(positions, finding));
        if (!position) {
            g_ptr_array_add(kept, finding);
            g_hash_table_insert(positions, finding, GUINT_TO_POINTER(kept->len));
            continue;
        }
        Finding **earlier = (Finding **)&kept->pdata[position - 1];
        uint64_t count = (*earlier)->diagnostic->count + finding->diagnostic->count;
        if (says_more(finding, *earlier))
            *earlier = finding;
        (*earlier)->diagnostic->count = count;
    }
    for (guint i = 0; i < kept->len; i++)
        kept->pdata[i] = ((Finding *)kept->pdata[i])->diagnostic;
    return kept;
}
