#include "cllint/outcome.h"

#include "ir/codec_schema.h"
#include "rules/rule.h"

static const CodecSchema name = SCHEMA(const char *, {MEMBER_TEXT});
static const CodecSchema rule_info = SCHEMA(RuleInfo, TEXT(RuleInfo, id));
static const CodecSchema one_note =
    SCHEMA(Note, SPAN(Note, span), TEXT(Note, message), BOUNDED(Note, role, NOTE_REPEAT));
static const CodecSchema edit = SCHEMA(Edit, SPAN(Edit, span), TEXT(Edit, text));
static const CodecSchema gap = SCHEMA(Gap, SPAN(Gap, span), TEXT(Gap, reason));

// clang-format off
static const CodecSchema one_fix = SCHEMA(Fix,
    TEXT(Fix, title),
    FLAG(Fix, safe),
    FLAG(Fix, broken),
    ARRAY(Fix, edits.items, edits.count, edit),
    ARRAY(Fix, names.items, names.count, name));
static const CodecSchema fix_pointer = SCHEMA(Fix *, OWNED(one_fix));

static const CodecSchema diagnostic = SCHEMA(Diagnostic,
    {MEMBER_OWNED, offsetof(Diagnostic, rule), .items = &rule_info},
    BOUNDED(Diagnostic, severity, SEVERITY_ERROR),
    SPAN(Diagnostic, span),
    SPAN(Diagnostic, scope),
    SPAN(Diagnostic, origin),
    TEXT(Diagnostic, message),
    TEXT(Diagnostic, gist),
    TEXT(Diagnostic, label),
    ARRAY(Diagnostic, notes.items, notes.count, one_note),
    ARRAY(Diagnostic, fixes.items, fixes.count, fix_pointer));
static const CodecSchema diagnostic_pointer = SCHEMA(Diagnostic *, OWNED(diagnostic));

static const CodecSchema reached = SCHEMA(Reached,
    SPAN(Reached, span),
    FLAG(Reached, is_cut_short));

static const CodecSchema kernel_site = SCHEMA(KernelSite,
    SPAN(KernelSite, call),
    NUMBER(KernelSite, ordinal),
    FLAG(KernelSite, is_launch),
    SPAN(KernelSite, value),
    BOUNDED(KernelSite, shortfall, SHORTFALL_COUNT - 1),
    TEXT(KernelSite, reason),
    TEXT(KernelSite, kernel),
    TEXT(KernelSite, parameter),
    TEXT(KernelSite, type),
    NUMBER(KernelSite, index),
    SPAN(KernelSite, declared),
    FLAG(KernelSite, is_ambiguous));

static const CodecSchema annotation = SCHEMA(Annotation,
    SPAN(Annotation, span),
    SPAN(Annotation, target),
    SPAN(Annotation, via),
    BOUNDED(Annotation, kind, ANNOTATION_LAUNCH),
    TEXT(Annotation, text),
    TEXT(Annotation, kernel),
    TEXT(Annotation, program));

static const CodecSchema checked_kernel = SCHEMA(CheckedKernel,
    TEXT(CheckedKernel, name),
    SPAN(CheckedKernel, span),
    FLAG(CheckedKernel, is_partial),
    FLAG(CheckedKernel, is_cut_short));

static const CodecSchema schema = SCHEMA(Outcome,
    ARRAY(Outcome, diagnostics.items, diagnostics.count, diagnostic_pointer),
    ARRAY(Outcome, reached.items, reached.count, reached),
    ARRAY(Outcome, sought.items, sought.count, name),
    NUMBER(Outcome, sought_digest),
    NUMBER(Outcome, kernels),
    ARRAY(Outcome, checked.items, checked.count, checked_kernel),
    ARRAY(Outcome, kernels_unchecked.items, kernels_unchecked.count, gap),
    ARRAY(Outcome, annotations.items, annotations.count, annotation),
    ARRAY(Outcome, sites.items, sites.count, kernel_site),
    ARRAY(Outcome, cut_short.items, cut_short.count, gap));
// clang-format on

GBytes *outcome_encode(const Outcome *outcome)
{
    GByteArray *bytes = g_byte_array_new();
    codec_encode(&schema, outcome, bytes);
    return g_byte_array_free_to_bytes(bytes);
}

static void restore_pointers(Diagnostic *d, Arena *arena)
{
    for (const Rule *const *rule = all_rules; *rule; rule++)
        if (g_str_equal((*rule)->info.id, d->rule->id))
            d->rule = &(*rule)->info;
    d->arena = arena;
    for (uint32_t i = 0; i < d->fixes.count; i++)
        d->fixes.items[i]->arena = arena;
}

bool outcome_decode(Outcome *outcome, Arena *arena, GBytes *bytes)
{
    *outcome = (Outcome){0};
    if (!bytes ||
        !codec_decode(&schema, outcome, arena, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)))
        return false;
    for (uint32_t i = 0; i < outcome->diagnostics.count; i++)
        restore_pointers(outcome->diagnostics.items[i], arena);
    return true;
}
