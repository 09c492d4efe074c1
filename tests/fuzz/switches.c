// The reader of #if branches, and the search for the switches that lead into each.
#include "fuzz.h"
#include "project/flags/guards.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    enum { MOST_SEARCHES = 4 };
    Arena arena = {0};
    g_autofree char *text = input_text(bytes, length);
    IfBranches guards = guards_read(&arena, text);
    for (uint32_t i = 0; i < guards.count; i++) {
        const IfBranch *guard = guards.items[i], *outer = guard->outer;
        g_assert(guard->begin <= guard->end && guard->end <= length);
        g_assert(!outer || (outer->begin <= guard->begin && guard->end <= outer->end));
        g_assert(guard->begin == guard->end || guard_at(guards, guard->begin) == guard);
        Switches switches = {0};
        if (i + MOST_SEARCHES >= guards.count)
            guard_switches(&arena, guard, &switches);
        for (uint32_t k = 0; k < switches.count; k++)
            g_assert(flag_sets_macro(switches.items[k], switches.items[k] + 2));
    }
    arena_clear(&arena);
    return 0;
}
