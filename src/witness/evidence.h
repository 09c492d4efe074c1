// Where the evaluator and the rules meet. The evaluator records the decisions and the steps of each path, and
// a rule makes a claim at a step. A claim gets the first path that can really run as its witness, and stands
// once its trial has shown that no guess decides it.
#pragma once

#include "model/step.h"
#include "report/diagnostic.h"
#include "symbolic/path_condition.h"

typedef struct Evidence Evidence;

typedef enum {
    WAY_CLOSED,   // impossible on this path, or not worth one
    WAY_IN_TRIAL, // taken only to see whether a claim depends on it
    WAY_OUT,      // leaves early, so it needs a path of its own
    WAY_OPEN,
    WAY_LIKELY,
} Way;

// A branch that could go more than one way.
typedef struct {
    uint64_t place;
    const IrNode *node;
    uint32_t way_count;
    const uint8_t *ways; // of Way
} Fork;

typedef struct {
    Fork fork;
    uint32_t way;
    Freedom freedom;
    uint32_t symbol;     // the id of the one symbol that it tests; 0 where there are more
    uint32_t assumption; // the length of the path condition before it
    // These last only as long as the path.
    Number condition;   // or the value that a switch tests
    const Site *caller; // of the function that holds the branch
} Decision;

// What is kept of a path until the claims of its entry point have had their trials.
typedef struct {
    LIST(Decision) decisions;
    uint64_t failing_place; // of the call that it supposes to fail; 0 for none
    Note failure;
    Note earlier_call; // of the library, that its user makes before this one; may be zeros
} Route;

typedef struct {
    bool stands;
    bool is_latent;        // it takes a certain caller or device
    LIST(Note) conditions; // the decisions that bring it about, in order
    // The program means the call to fail, with this status or else any.
    bool is_excused;
    int expected_status;
} Verdict;

Evidence *evidence_new(void);
void evidence_free(Evidence *evidence);

// For the evaluator.
void evidence_begin_path(Evidence *evidence, PathCondition *path);
const Route *evidence_route(const Evidence *evidence);
// Before the condition is assumed. Returns the decision's index.
uint32_t evidence_decide(Evidence *evidence, Decision decision);
// A branch whose way an earlier decision has settled.
void evidence_retest(Evidence *evidence, Freedom freedom);
// What followed from the decision ran code that we cannot see.
void evidence_distrust(Evidence *evidence, uint32_t decision);
void evidence_fail(Evidence *evidence, const Site *site, const char *function);
// The entry point is called after this function, which may be itself.
void evidence_follows(Evidence *evidence, const IrFunction *function, bool is_same);
// The steps from here on are in the last pass of the loop, or of none for NULL. Returns the one before.
const IrNode *evidence_last_pass(Evidence *evidence, const IrNode *loop);
// The next step runs where `guard` holds, which is 1 but in code that is run both ways, and may be unknown.
void evidence_step(Evidence *evidence, const Site *site, Number guard, Freedom freedom);
// That step is this call.
void evidence_call(Evidence *evidence, const Call *call);
// The path passes the place with no step.
void evidence_visit(Evidence *evidence, uint64_t place);
// Whether the path is a rerun that has shown all that it was run for.
bool evidence_is_settled(const Evidence *evidence);
void evidence_excuse(Evidence *evidence, uint64_t place, int status);
// The latest path, where a claim was made on it in vain because it cannot run, and the decision to blame.
const Route *evidence_refuted(const Evidence *evidence, uint32_t *decision);

// For the rules.
typedef struct {
    const void *subject; // with the span and the step's place, tells one claim from another
    Span span;
    unsigned rank; // a claim of rank 0 gets no trial, and a higher rank replaces a lower
    // What the rule asked of the path, or 1: it holds for every input that takes it, or only for some.
    Number premise;
    bool is_partial;
    bool needs_cause; // it stands only where an input or a failure brings it about
} Claim;

const PathCondition *evidence_path(const Evidence *evidence);
// Where this path is the claim's new witness, its verdict, which is filled in by the trial. Else NULL.
const Verdict *evidence_claim(Evidence *evidence, const Claim *claim);
