// What a rule is, and what it may call. rules/GROUP/some-name.c defines `const Rule rule_some_name`, the page
// beside it is what --explain prints, and the build finds both.
#pragma once

#include "base/source.h"
#include "kernel/hazard/hazard.h"
#include "model/model.h"
#include "report/diagnostic.h"
#include "symbolic/logic.h"

#include <inttypes.h>

typedef struct {
    unsigned target_version; // from the configuration; 0 where it names none
    uint64_t stack_warning, stack_error;
} RuleSettings;

typedef struct {
    const RuleSettings *settings;
    Sources *sources;
    Arena *arena;       // for the parts of a message; emptied after each step
    const Model *model; // as it was before the step; NULL in on_function
    const Site *site;   // NULL in on_function
} RuleContext;

// A rule says what is wrong on the path at hand. Whether that path can run is not its concern: see witness/.
typedef struct {
    RuleInfo info;
    // It is also asked in the aftermath of a supposed failure, where sizes and handles are bound to be wrong.
    bool judges_clean_up;
    void (*on_function)(RuleContext *ctx, const IrFunction *function); // once for each definition
    void (*on_call)(RuleContext *ctx, const Call *call);
    // After every on_call, for a call at which no rule has found an error, or the cause of its failure in a
    // run.
    void (*on_unexplained)(RuleContext *ctx, const Call *call);
    void (*on_host_access)(RuleContext *ctx, const HostAccess *access);
    void (*on_host_end)(RuleContext *ctx, const HostBlock *block);
    void (*on_misuse)(RuleContext *ctx, const HandleMisuse *misuse);
    void (*on_loss)(RuleContext *ctx, const Loss *loss);
    void (*on_clock)(RuleContext *ctx);
    void (*on_host_wait)(RuleContext *ctx);
    void (*on_search_end)(RuleContext *ctx, const Site *failed);
    void (*on_null_access)(RuleContext *ctx, const Site *failed);
    // Of a launch, or of a kernel with no host, where there is no model and no site.
    void (*on_hazard)(RuleContext *ctx, const Hazard *hazard);
    void (*on_kernel_error)(RuleContext *ctx, const Compilation *compilation,
                            const IrError *error); // with no host
    void (*on_exit)(RuleContext *ctx);
    void (*on_break_off)(RuleContext *ctx);
    void (*on_crash)(RuleContext *ctx, const Crash *crash);
    void (*on_fault)(RuleContext *ctx, const struct KernelFault *fault); // see rules/faults.h
} Rule;

// In order of group and id, up to NULL.
extern const Rule *const all_rules[];
const char *rule_page(const Rule *rule);

// Both give NULL for a finding that was made before, which note(), remark() and the fixes accept.
Diagnostic *report(RuleContext *ctx, Span span, const char *format, ...) G_GNUC_PRINTF(3, 4);
Diagnostic *report_as(RuleContext *ctx, Severity severity, Span span, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
// For a mistake that a run made this many times at once.
Diagnostic *report_times(RuleContext *ctx, uint64_t count, Span span, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

// Questions about the path. The next report rests on the one that last said yes, and shows example values.
// Whether the condition holds for every input that takes the path.
bool must(RuleContext *ctx, Number condition);
// Whether the program's own tests set a limit to `a - b`, and yet let it be above 0.
bool can_exceed(RuleContext *ctx, Number a, Number b);
// The next report stands only where an input or a failure brings it about. This is for a mistake that would
// stop any run of the program, so that to find it on every path says more about what we failed to follow.
void require_cause(RuleContext *ctx);

// The version of OpenCL that the code at this step is written for, or 0 where nobody said.
unsigned target_version(const RuleContext *ctx);
