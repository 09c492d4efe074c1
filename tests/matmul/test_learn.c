// The learner recovers a planted condition from labelled shapes, and finds none in noise.
#include "cldiag/matmul/diagnose/learn.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

// Labels random shapes by the condition, or for NULL by tossing a coin.
static Condition learn_from(const Condition *truth, guint32 seed)
{
    Arena arena = {0};
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Samples samples = {0};
    for (int i = 0; i < 1500; i++) {
        Sample *sample = ARENA_NEW(&arena, Sample);
        for (Dim dim = 0; dim < DIM_COUNT; dim++)
            sample->trial.shape.size[dim] = g_rand_int_range(random, 1, i % 2 ? 10 : 70);
        bool fails = truth ? condition_broken(truth, sample->trial.shape) : g_rand_boolean(random);
        sample->outcome.result = fails ? RESULT_FAIL : RESULT_PASS;
        LIST_PUSH(&arena, &samples, sample);
    }
    Condition learnt = learn_keep_supported(learn_condition(&samples, false), &samples);
    arena_clear(&arena);
    return learnt;
}

static void recovers_what_was_planted(G_GNUC_UNUSED void **state)
{
    const struct {
        Condition truth;
        const char *text;
    } cases[] = {
        {{{{{{ATOM_MULTIPLE, DIM_K, DIM_K, 12}}}}, 1}, "K is a multiple of 12"},
        {{{{{{ATOM_SAME_BLOCKS, DIM_M, DIM_N, 8, 16}}}}, 1}, "M has as many 8-blocks as N has 16-blocks"},
        {{{{{{ATOM_BLOCK_PARITY, DIM_K, DIM_K, 8, 1}}}}, 1}, "K has an odd number of 8-blocks"},
        {{{{{{ATOM_NOT_REMAINDER, DIM_N, DIM_N, 16, 1}}}}, 1}, "N % 16 is not 1"},
        {{{{{{ATOM_MULTIPLE, DIM_M, DIM_M, 2}}}, {{{ATOM_AT_MOST, DIM_K, DIM_K, 5}}}}, 2},
         "M is a multiple of 2, and K is at most 5"},
        {{{{{{ATOM_AT_MOST, DIM_M, DIM_M, 1}, {ATOM_EQUAL, DIM_K, DIM_N}}}}, 1}, "M is 1 or K equals N"},
    };
    Arena arena = {0};
    for (guint32 i = 0; i < 3 * G_N_ELEMENTS(cases); i++) {
        Condition learnt = learn_from(&cases[i / 3].truth, i);
        assert_true(learnt.complete);
        assert_string_equal(condition_text(&arena, &learnt), cases[i / 3].text);
    }
    arena_clear(&arena);
}

static void finds_nothing_in_noise(G_GNUC_UNUSED void **state)
{
    for (guint32 seed = 0; seed < 5; seed++)
        assert_int_equal(learn_from(NULL, seed).count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(recovers_what_was_planted),
        cmocka_unit_test(finds_nothing_in_noise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
