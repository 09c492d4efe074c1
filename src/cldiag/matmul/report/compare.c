// Compares the shapes that two checks of one kernel both ran. The seed gives both the same data.
#include "cldiag/matmul/report/compare.h"

static Disagreement compare_checks(const Check *first, const Check *second)
{
    Disagreement found = {0};
    for (uint32_t i = 0; i < first->samples.count; i++) {
        const Sample *one = first->samples.items[i],
                     *other = samples_find(&second->samples, one->trial.shape, &one->trial.form);
        if (!other || one->outcome.result == RESULT_SKIP || other->outcome.result == RESULT_SKIP)
            continue;
        found.shared++;
        if (one->outcome.result == other->outcome.result)
            continue;
        if (found.count++ == 0 || shape_compare(one->trial.shape, found.smallest) < 0) {
            found.smallest = one->trial.shape;
            found.right = one->outcome.result == RESULT_PASS ? first : second;
            found.wrong = one->outcome.result == RESULT_PASS ? second : first;
        }
    }
    return found;
}

Disagreements compare_devices(Arena *arena, const Checks *checks)
{
    Disagreements all = {0};
    for (uint32_t i = 0; i < checks->count; i++)
        for (uint32_t j = i + 1; j < checks->count; j++) {
            const Check *first = &checks->items[i], *second = &checks->items[j];
            if (!g_str_equal(types_text(first->types).text, types_text(second->types).text) ||
                !g_str_equal(first->kernel, second->kernel))
                continue;
            Disagreement found = compare_checks(first, second);
            if (found.count)
                LIST_PUSH(arena, &all, found);
        }
    return all;
}
