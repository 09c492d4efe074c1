// The inside of an Evidence.
#pragma once

#include "model/kernel.h"
#include "witness/evidence.h"

// Counts the paths on which something happened.
typedef struct {
    uint32_t paths, last_path;
} PathCount;

typedef struct {
    uint64_t key;
    PathCount visits;
    bool is_excused;
    int expected_status;
} Place;

// What becomes of a claim when one decision of its witness goes another way. The last that applies counts.
typedef enum {
    RERUN_UNTRIED,
    RERUN_RECURS,    // so the decision is beside the point
    RERUN_UNREACHED, // the step does not happen
    RERUN_CLEAN,     // the step happens, and is right
} RerunResult;

// One decision of a witness, as it bears on one claim.
typedef struct {
    RerunResult result;
    Freedom freedom;
    bool is_elsewhere; // the claim was also made on a path that went another way here
    bool is_in_sight;  // its function is still running at the claim
    bool is_asked;     // it tests a symbol of the claim's premise
    bool is_untried;   // the budget ran out before each other way had its rerun
    const char *text;
} Factor;

typedef struct SharedSite SharedSite;

// Of an argument or a launch that does not suit its kernel, where a guess may have brought the wrong one.
typedef struct {
    const SharedSite *shared; // where the kernel got its first argument, if a guess has been made since
    bool is_switched;         // its parameters depend on the build's options
} Misfit;

typedef struct {
    Claim claim;
    const Place *place;
    PathCount hits;

    const Route *witness; // NULL while no path that can run has made it
    Factor *factors;      // one for each decision before the claim
    uint32_t factor_count;
    bool is_in_doubt;          // the solver could not vouch for the witness
    Freedom guard_freedom;     // of the condition under which its step runs
    const char *example;       // of its premise's symbols; may be NULL
    const IrNode *ending_loop; // in whose last pass its step is; may be NULL
    Misfit misfit;
    Verdict *verdict;
    uint32_t awaited_path; // the latest rerun that was to show whether it recurs
} Case;

bool may_suit_another_kernel(const Case *one);

struct Evidence {
    Solver *solver;
    Arena verdicts;

    // Of the entry point under way.
    Arena arena;
    GHashTable *places, *case_set, *shared_sites;
    LIST(Case *) cases; // that have a witness
    bool is_on_trial;
    uint32_t awaited;  // the claims that the rerun under way has yet to make
    bool has_given_up; // on a claim, because the solver or the budget gave out

    // Of the path under way.
    uint32_t path_number;
    PathCondition *path;
    Route *route;
    GHashTable *decided;     // a decision's place to its index
    uint32_t refuted;        // 1 + the index of the decision to blame; 0 for none
    GHashTable *first_sites; // a Kernel to the SharedSite at which it got argument 0
    uint32_t unsure_tests;   // counts the branches on values that are no input
    const IrNode *ending_loop;
    const Site *site;
    const Place *place;
    Number guard;
    Freedom guard_freedom;
    Misfit misfit;
};

// Forgets all but the verdicts.
void evidence_end_entry(Evidence *evidence);
