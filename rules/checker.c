#include "rules/checker.h"

#include "api/status.h"
#include "rules/phrases.h"

// Counts the paths on which something happened.
typedef struct {
    uint32_t paths, last_path;
} Tally;

typedef struct {
    uint64_t key;
    Tally visits;
    bool is_excused;
    int expected_status;
} Place;

typedef struct {
    const RuleInfo *rule;
    Span span;
    const Place *place; // NULL for a finding that is not from a path
    Tally hits;
    Diagnostic *diagnostic;
} Finding;

struct Checker {
    RuleContext context; // first, so that report() finds the checker
    const Rule *const *rules;
    Arena arena, scratch;
    GHashTable *places, *finding_set;
    LIST(Finding *) findings;
    uint32_t suspicions;

    Model *model;
    uint32_t path;
    const Rule *rule; // the one that is being asked
    const Place *place;
    bool is_live;
    int failure;             // the status of a live call that failed, until a finding explains it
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
    return a->rule == b->rule && span_equal(a->span, b->span);
}

static guint hash_finding(const void *key)
{
    return hash_rule_and_span(key) + g_direct_hash(((const Finding *)key)->place);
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
    checker->places = g_hash_table_new(g_int64_hash, g_int64_equal);
    checker->finding_set = g_hash_table_new(hash_finding, same_finding);
    checker->new_findings = g_ptr_array_new();
    return checker;
}

void checker_free(Checker *checker)
{
    g_hash_table_unref(checker->places);
    g_hash_table_unref(checker->finding_set);
    g_ptr_array_unref(checker->new_findings);
    arena_clear(&checker->arena);
    arena_clear(&checker->scratch);
    g_free(checker);
}

static void tally(Tally *tally, uint32_t path)
{
    tally->paths += tally->last_path != path;
    tally->last_path = path;
}

static Place *find_place(Checker *checker, uint64_t key)
{
    Place *place = g_hash_table_lookup(checker->places, &key);
    if (!place) {
        place = ARENA_NEW(&checker->arena, Place);
        place->key = key;
        g_hash_table_add(checker->places, place);
    }
    return place;
}

void checker_visit(Checker *checker, uint64_t place)
{
    Place *visited = find_place(checker, place);
    tally(&visited->visits, checker->path);
    checker->place = visited;
}

void checker_excuse(Checker *checker, uint64_t place, int status)
{
    Place *excused = find_place(checker, place);
    excused->is_excused = true;
    excused->expected_status = status;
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
    Finding *finding = find_finding(checker, (Finding){d->rule, d->span});
    if (!finding->diagnostic || d->severity > finding->diagnostic->severity)
        finding->diagnostic = d;
}

// An error is taken to be the cause of a failure in its call. A warning has to predict that status.
static bool explains(const Diagnostic *d, int status)
{
    return d->severity == SEVERITY_ERROR ||
           (d->severity == SEVERITY_WARNING && diagnostic_mentions(d, status_name(status)));
}

G_GNUC_PRINTF(4, 0)
static Diagnostic *add_finding(Checker *checker, Severity severity, Span span, const char *format,
                               va_list arguments)
{
    Finding *finding = find_finding(checker, (Finding){&checker->rule->info, span, checker->place});
    tally(&finding->hits, checker->path);

    Diagnostic *earlier = finding->diagnostic;
    if (!earlier || severity > earlier->severity) {
        const char *message = arena_vprintf(&checker->arena, format, arguments);
        finding->diagnostic = diagnostic_new(&checker->arena, &checker->rule->info, span, message);
        finding->diagnostic->severity = severity;
        checker->suspicions += severity > SEVERITY_ADVICE;
        finding->diagnostic->count = earlier ? earlier->count : 0;
        g_ptr_array_add(checker->new_findings, finding->diagnostic);
    } else if (checker->failure && explains(earlier, checker->failure)) {
        checker->failure = 0;
    }
    finding->diagnostic->count += checker->is_live;
    return finding->diagnostic == earlier ? NULL : finding->diagnostic;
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
    find_finding(checker, (Finding){&checker->rule->info, span, checker->place})->diagnostic->count +=
        count - 1;
    return d;
}

#define ASK_RULES(checker, hook, ...)                               \
    for (const Rule *const *rule = (checker)->rules; *rule; rule++) \
        if ((*rule)->hook) {                                        \
            (checker)->rule = *rule;                                \
            (*rule)->hook(__VA_ARGS__);                             \
        }

void checker_check_function(Checker *checker, const IrFunction *function)
{
    checker->place = NULL;
    checker->context.model = NULL;
    checker->context.site = NULL;
    ASK_RULES(checker, on_function, &checker->context, function)
    arena_clear(&checker->scratch);
}

static void observe_call(Checker *checker, const Call *call)
{
    checker->is_live = call->is_live;
    checker->failure = call->is_live ? call->status : 0;
    ASK_RULES(checker, on_call, &checker->context, call)
    for (guint i = 0; checker->failure && i < checker->new_findings->len; i++)
        if (explains(checker->new_findings->pdata[i], checker->failure))
            checker->failure = 0;
    if (checker->failure)
        ASK_RULES(checker, on_failure, &checker->context, call)
}

const GPtrArray *checker_new_findings(const Checker *checker)
{
    return checker->new_findings;
}

static void observe(void *data, const Step *step)
{
    Checker *checker = data;
    RuleContext *ctx = &checker->context;
    ctx->model = checker->model;
    ctx->site = step->site;
    if (checker->new_findings->len)
        g_ptr_array_set_size(checker->new_findings, 0);
    checker_visit(checker, step->site->place);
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
    case STEP_EXIT:
        ASK_RULES(checker, on_exit, ctx)
        break;
    case STEP_BREAK_OFF:
        ASK_RULES(checker, on_break_off, ctx)
        break;
    case STEP_KERNEL_FAULT:
        checker->failure = 0;
        ASK_RULES(checker, on_fault, ctx, step->fault)
        break;
    }
    arena_clear(&checker->scratch);
}

Model *checker_begin_path(Checker *checker, KernelLibrary *kernels)
{
    checker->path++;
    checker->model = model_new(kernels, (Observer){observe, checker});
    return checker->model;
}

void checker_end_path(Checker *checker)
{
    model_free(checker->model);
    checker->model = NULL;
}

uint32_t checker_suspicions(const Checker *checker)
{
    return checker->suspicions;
}

static bool stands(const Finding *finding)
{
    const Place *place = finding->place;
    bool is_excused =
        place && place->is_excused &&
        (!place->expected_status || predicts_status(finding->diagnostic, place->expected_status));
    bool has_happened = finding->diagnostic->count > 0;
    return finding->span.file &&
           (!place || has_happened || (!is_excused && finding->hits.paths == place->visits.paths));
}

GPtrArray *checker_findings(Checker *checker)
{
    GPtrArray *diagnostics = g_ptr_array_new();
    g_autoptr(GHashTable) positions = g_hash_table_new(hash_rule_and_span, same_rule_and_span);
    for (uint32_t i = 0; i < checker->findings.count; i++) {
        Finding *finding = checker->findings.items[i];
        void *first, *position;
        if (!stands(finding))
            continue;
        if (!g_hash_table_lookup_extended(positions, finding, &first, &position)) {
            g_hash_table_insert(positions, finding, GUINT_TO_POINTER(diagnostics->len));
            g_ptr_array_add(diagnostics, finding->diagnostic);
            continue;
        }
        Diagnostic **kept = (Diagnostic **)&diagnostics->pdata[GPOINTER_TO_UINT(position)];
        uint64_t count = (*kept)->count + finding->diagnostic->count;
        // A path knows more than a look at the function alone, and so has more to say.
        if (finding->diagnostic->severity > (*kept)->severity ||
            (finding->diagnostic->severity == (*kept)->severity && !((const Finding *)first)->place &&
             finding->place))
            *kept = finding->diagnostic;
        (*kept)->count = count;
    }
    return diagnostics;
}
