// Causes in how a kernel runs: its launch, its barriers, and the memory that it touches.
#include "cldiag/matmul/diagnose/cause_rules.h"

#include <string.h>

static const char *place(const Facts *facts, Flaw flaw)
{
    return observe_place(facts->arena, facts->evidence, flaw);
}

static bool has_flaw(const Facts *facts, Flaw flaw)
{
    return facts->evidence->flawed[flaw];
}

Cause cause_refused(const Facts *facts)
{
    const Sample *sample = facts->evidence->refused;
    if (!sample)
        return NOT_THIS;
    if (sample->outcome.status == CL_INVALID_WORK_GROUP_SIZE)
        return (Cause){
            "launch-refused",
            "The driver refuses the launch: the local size does not divide the global size, or is "
            "more than this kernel can have.",
            "Round each global size up to a multiple of the local size, and guard the edges in the kernel."};
    if (sample->outcome.status == CL_MISALIGNED_SUB_BUFFER_OFFSET)
        return (Cause){
            "launch-refused", "A sub-buffer starts at an offset that the device does not allow.",
            "Start slices at multiples of CL_DEVICE_MEM_BASE_ADDR_ALIGN, or pass the offset as an argument."};
    return (Cause){"launch-refused", SAY("The driver refuses the launch: %s.", sample->outcome.why),
                   "Compare --args, --global and --local with the host program."};
}

Cause cause_only_on_device(const Facts *facts)
{
    if (!facts->evidence->right_in_simulator)
        return NOT_THIS;
    return (Cause){
        "only-on-this-device",
        "Oclgrind runs the same source on a failing shape without a fault. That leaves this device's "
        "compiler, a binary that differs from the source, or something that the kernel assumes of a device.",
        "Rebuild any binary, try --build-options -cl-opt-disable, and look for assumptions about the size of "
        "work-groups."};
}

Cause cause_no_local_size(const Facts *facts)
{
    if (*facts->spec->launch.local || !signature_has_local_arrays(facts->signature))
        return NOT_THIS;
    return (Cause){
        "no-local-size",
        "The kernel has local arrays of a fixed size, but the driver chooses the size of its work-groups.",
        "Pass the local size that the arrays were made for; here, with --local."};
}

Cause cause_divergence(const Facts *facts)
{
    if (!has_flaw(facts, FLAW_DIVERGENCE))
        return NOT_THIS;
    return (Cause){
        "barrier-divergence",
        SAY("Some work-items of a group skip a barrier%s that the others wait at.",
            place(facts, FLAW_DIVERGENCE)),
        "Let every work-item reach every barrier: guard the loads and the store, and do not return early."};
}

Cause cause_array_overrun(const Facts *facts)
{
    Flaw flaw = has_flaw(facts, FLAW_PRIVATE_OUTSIDE) ? FLAW_PRIVATE_OUTSIDE : FLAW_LOCAL_OUTSIDE;
    if (!has_flaw(facts, flaw))
        return NOT_THIS;
    return (Cause){
        "array-overrun",
        SAY("The kernel runs past the end of a %s array%s.", flaw == FLAW_LOCAL_OUTSIDE ? "local" : "private",
            place(facts, flaw)),
        "Make the array as large as its indices need, or work through the data in pieces that fit it."};
}

Cause cause_local_race(const Facts *facts)
{
    if (!has_flaw(facts, FLAW_LOCAL_RACE))
        return NOT_THIS;
    const Atom *limit = sure_atom(facts, ATOM_AT_MOST);
    const char *race =
        SAY("A barrier is missing: work-items race on local memory%s", place(facts, FLAW_LOCAL_RACE));
    const char *source = facts->spec->source;
    if (strstr(source, "CLK_GLOBAL_MEM_FENCE") && !strstr(source, "CLK_LOCAL_MEM_FENCE"))
        return (Cause){"missing-barrier",
                       SAY("%s, which a barrier with CLK_GLOBAL_MEM_FENCE does not order.", race),
                       "Pass CLK_LOCAL_MEM_FENCE to the barriers."};
    bool is_one_tile = limit && limit->a >= 4 && (limit->x == DIM_K || facts->spec->square);
    if (is_one_tile)
        return (Cause){
            "missing-barrier",
            SAY("%s, where the next tile is loaded while the current one is still being read.", race),
            "Add barrier(CLK_LOCAL_MEM_FENCE) after the loop that reads the tile, before the next load."};
    return (Cause){"missing-barrier", SAY("%s.", race),
                   "Put barrier(CLK_LOCAL_MEM_FENCE) between filling a tile and reading it, and again before "
                   "refilling it."};
}

Cause cause_misaligned(const Facts *facts)
{
    if (!has_flaw(facts, FLAW_MISALIGNED))
        return NOT_THIS;
    return (Cause){"misaligned-vector",
                   SAY("A vector is accessed through a pointer that is not aligned to its size%s.",
                       place(facts, FLAW_MISALIGNED)),
                   "Use vloadn and vstoren, which need only the alignment of one element."};
}

static const char *stray_access(const Facts *facts, const char *verb, const Sample *const *samples, Flaw flaw)
{
    const char *matrices = observe_matrices(facts->arena, samples);
    if (!matrices && !has_flaw(facts, flaw))
        return NULL;
    return SAY("%s outside %s%s", verb, matrices ? matrices : "a buffer", place(facts, flaw));
}

Cause cause_out_of_bounds(const Facts *facts)
{
    const char *reads = stray_access(facts, "reads", facts->evidence->reads_outside, FLAW_READ_OUTSIDE);
    const char *writes = stray_access(facts, "writes", facts->evidence->writes_outside, FLAW_WRITE_OUTSIDE);
    if (!reads && !writes)
        return NOT_THIS;
    const char *strays = reads && writes ? SAY("%s and %s", reads, writes) : reads ? reads : writes;
    const Atom *tile = sure_atom(facts, ATOM_MULTIPLE);
    if (tile)
        return (Cause){
            "no-edge-guard",
            SAY("An edge guard is missing: the kernel works in whole blocks of %d, "
                "and in a partial block it %s.",
                tile->a, strays),
            "Load zeros where row >= M, k >= K or col >= N, and store only where row < M and col < N. "
            "Or pad the matrices, and say so with --multiple."};
    return (Cause){
        "out-of-bounds", SAY("The kernel %s.", strays),
        "Guard each load and store with row < M, k < K and col < N, and look for a <= where < is meant."};
}

Cause cause_changes_inputs(const Facts *facts)
{
    const char *matrices = observe_matrices(facts->arena, facts->evidence->changes);
    if (!matrices)
        return NOT_THIS;
    return (Cause){"changes-input", SAY("The kernel writes to its input %s.", matrices),
                   "Declare A and B const, and keep working values in private or local memory."};
}

Cause cause_global_race(const Facts *facts)
{
    if (!has_flaw(facts, FLAW_GLOBAL_RACE))
        return NOT_THIS;
    return (Cause){
        "global-race",
        SAY("Work-items race on the same element of global memory%s.", place(facts, FLAW_GLOBAL_RACE)),
        "Let one work-item own each element of C, or combine partial sums in local memory or a second "
        "kernel."};
}

Cause cause_uninitialized(const Facts *facts)
{
    if (!has_flaw(facts, FLAW_UNINITIALIZED))
        return NOT_THIS;
    return (Cause){"uninitialized",
                   SAY("The value stored%s depends on memory that was never initialized.",
                       place(facts, FLAW_UNINITIALIZED)),
                   "Start the sum at zero, and fill the part of each tile that is past the edge with zeros: "
                   "zero times a leftover NaN is NaN."};
}
