// What a run read, and what it could not check.
#pragma once

#include "base/arena.h"
#include "base/span.h"

typedef struct {
    Span span;
    const char *reason; // with what the user can do about it
} Gap;

typedef LIST(Gap) Gaps;

// Why an argument or a launch was not checked. The nearer it came to that, the lower.
typedef enum {
    SHORTFALL_NONE,
    SHORTFALL_VALUE,      // the host's side is unknown: the index, the size or the buffers
    SHORTFALL_PARAMETERS, // the kernel's side is unknown, though its source was found
    SHORTFALL_SOURCE,
    SHORTFALL_KERNEL,
    SHORTFALL_UNREACHED,
    SHORTFALL_UNREAD,
    SHORTFALL_COUNT,
} Shortfall;

// One argument or launch, where the user's code spells it.
typedef struct {
    Span call;
    uint32_t ordinal; // among the arguments that the call sets
    bool is_launch;
    Span value; // the argument's expression; nowhere for an item of a list that is made elsewhere
    Shortfall shortfall;
    const char *reason; // for a shortfall, with what the user can do about it

    const char *kernel, *parameter, *type; // each is NULL where unknown
    uint32_t index;                        // of the parameter
    Span declared;                         // the parameter, or else the kernel
    bool is_ambiguous;                     // another path gives it a parameter of another name
} KernelSite;

typedef LIST(KernelSite) KernelSites;

typedef struct {
    unsigned by_shortfall[SHORTFALL_COUNT];
    Gaps gaps; // one for each that was read, and not checked
} SiteTally;

typedef struct {
    Arena arena;
    unsigned files;           // given to the parser
    unsigned files_unrelated; // passed over, having nothing to do with OpenCL
    unsigned unread_calls;
    Gaps files_failed;     // one for each of `files` that may have OpenCL, and could not be read to its end
    Gaps unread;           // one for each stretch of the `unread_calls`
    Gaps files_incomplete; // one for each of `files` that gave only a part
    Gaps cut_short;        // one for each entry point whose evaluation ran into a bound
    Gaps unsanitized;      // one for each kernel and reason why the sanitizer did not check all of it

    SiteTally arguments, launches;
    KernelSites sites; // those of both that were read, in order of place

    unsigned kernels;       // that a host launches, or that the input files define
    Gaps kernels_unchecked; // one for each of `kernels` whose body was not checked in full
} Coverage;

void coverage_add_site(Coverage *coverage, KernelSite site);
unsigned tally_total(const SiteTally *tally);

static inline unsigned tally_checked(const SiteTally *tally)
{
    return tally->by_shortfall[SHORTFALL_NONE];
}
