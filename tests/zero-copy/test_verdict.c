// Properties of the judging, over seeded random hints, timings and drivers.
#include "cldiag/zero-copy/answer.h"
#include "cldiag/zero-copy/verdict.h"

#include <setjmp.h>
#include <unistd.h>

#include <cmocka.h>

enum { CASES = 2000, SMALL = 64 << 10, LARGE = 8 << 20 };

static void a_copy_hint_outweighs_any_others(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < CASES; i++) {
        Hint hints[4];
        unsigned count = g_rand_int_range(random, 0, G_N_ELEMENTS(hints) + 1), meanings = 0;
        for (unsigned h = 0; h < count; h++) {
            hints[h] = (Hint){.call = "call", .meaning = g_rand_int_range(random, 0, HINT_COPIES + 1)};
            meanings |= 1U << hints[h].meaning;
        }
        Verdict says = judge_hints(hints, count).says;
        assert_int_equal(says == VERDICT_COPY, (meanings & 1U << HINT_COPIES) != 0);
        assert_true(says != VERDICT_ZERO_COPY || meanings & 1U << HINT_SHARES);
    }
}

// Round trips of which the share `load` wait for a time slice or two.
static Times noisy_times(GRand *random, size_t size, double seconds, double load)
{
    Times times = {size, MAX_ROUNDS};
    for (unsigned i = 0; i < times.count; i++)
        times.seconds[i] = seconds + g_rand_double_range(random, 0, 20e-6) +
                           (g_rand_double(random) < load ? g_rand_double_range(random, 0, 8e-3) : 0);
    return times;
}

static void noise_never_reverses_the_timing(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int i = 0; i < CASES; i++) {
        bool copies = g_rand_boolean(random), quiet = i % 4 == 0;
        double load = quiet ? 0 : g_rand_double(random), launch = g_rand_double_range(random, 5e-6, 500e-6);
        double seconds_a_byte = copies ? 2 / g_rand_double_range(random, 1e9, 64e9) : 0;
        Times small = noisy_times(random, SMALL, launch + SMALL * seconds_a_byte, load);
        Times large = noisy_times(random, LARGE, launch + LARGE * seconds_a_byte, load);
        Verdict says = judge_times(&small, &large).says;
        if (quiet || says != VERDICT_UNKNOWN)
            assert_int_equal(says, copies ? VERDICT_COPY : VERDICT_ZERO_COPY);
    }
}

static void buffers_too_small_to_time_say_nothing(G_GNUC_UNUSED void **state)
{
    Times small = {SMALL, 1, {10e-6}}, large = {4 * SMALL, 1, {10e-6}};
    assert_int_equal(judge_times(&small, &large).says, VERDICT_UNKNOWN);
}

static void zero_copy_needs_evidence_and_no_dissent(G_GNUC_UNUSED void **state)
{
    for (int code = 0; code < 27; code++) {
        Verdict hint = code % 3, kernel = code / 3 % 3, timing = code / 9;
        Trial trial = {.evidence = {{hint}, {kernel}, {timing}}};
        unsigned said = (1U << hint | 1U << kernel | 1U << timing) & ~(1U << VERDICT_UNKNOWN);
        assert_int_equal(trial_verdict(&trial) == VERDICT_ZERO_COPY, said == 1U << VERDICT_ZERO_COPY);
        assert_int_equal(trial_verdict(&trial) == VERDICT_COPY, said == 1U << VERDICT_COPY);
        trial.data = DATA_WRONG;
        assert_int_equal(trial_verdict(&trial), VERDICT_UNKNOWN);
    }
}

static void a_flush_is_never_called_a_copy(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int i = 0; i < CASES; i++) {
        bool copies = g_rand_boolean(random);
        double copy_time = 2 / g_rand_double_range(random, 1e9, 20e9);
        double share = copies ? g_rand_double_range(random, 0.5, 3) : g_rand_double_range(random, 0, 0.25);
        Times small = noisy_times(random, SMALL, 100e-6 + SMALL * share * copy_time, 0);
        Times large = noisy_times(random, LARGE, 100e-6 + LARGE * share * copy_time, 0);
        Trial trial = {.evidence[EVIDENCE_TIMING] = judge_growth(&small, &large, copy_time)};
        const Verdict of_a_flush[] = {VERDICT_UNKNOWN, VERDICT_ZERO_COPY, VERDICT_UNKNOWN};
        const Verdict of_a_copy[] = {VERDICT_COPY, VERDICT_UNKNOWN, VERDICT_COPY};
        for (Verdict kernel = VERDICT_UNKNOWN; kernel <= VERDICT_COPY; kernel++) {
            trial.evidence[EVIDENCE_KERNEL].says = kernel;
            assert_int_equal(trial_verdict(&trial), copies ? of_a_copy[kernel] : of_a_flush[kernel]);
        }
    }
}

static void add_row(Survey *survey, SharingRule driver, size_t alignment, size_t size)
{
    bool shares = alignment >= driver.alignment && size % driver.size_multiple == 0;
    Trial trial = {&strategies[STRATEGY_USE_HOST_PTR], alignment, size};
    trial.evidence[EVIDENCE_KERNEL].says = shares ? VERDICT_ZERO_COPY : VERDICT_COPY;
    g_array_append_val(survey->trials, trial);
}

static void every_rule_is_recovered(G_GNUC_UNUSED void **state)
{
    size_t page = getpagesize();
    for (size_t alignment = 4; alignment <= page; alignment *= 2) {
        for (size_t multiple = 4; multiple <= page; multiple *= 2) {
            g_autoptr(GArray) trials = g_array_new(false, false, sizeof(Trial));
            Survey survey = {.trials = trials};
            for (size_t step = 4; step <= page; step *= 2) {
                add_row(&survey, (SharingRule){alignment, multiple}, step, LARGE);
                add_row(&survey, (SharingRule){alignment, multiple}, page, LARGE + step);
            }
            assert_int_equal(sharing_rule(&survey).alignment, alignment);
            assert_int_equal(sharing_rule(&survey).size_multiple, multiple);
        }
    }
}

static void sizes_are_read_as_people_write_them(G_GNUC_UNUSED void **state)
{
    static const char *const spellings[] = {"8388608", "8388608B", "8192k", "8M", "8MB", "8MiB", "8 mib"};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        guint64 bytes = 0;
        assert_true(size_parse(spellings[i], &bytes));
        assert_int_equal(bytes, LARGE);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_copy_hint_outweighs_any_others),
        cmocka_unit_test(noise_never_reverses_the_timing),
        cmocka_unit_test(buffers_too_small_to_time_say_nothing),
        cmocka_unit_test(zero_copy_needs_evidence_and_no_dissent),
        cmocka_unit_test(a_flush_is_never_called_a_copy),
        cmocka_unit_test(every_rule_is_recovered),
        cmocka_unit_test(sizes_are_read_as_people_write_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
