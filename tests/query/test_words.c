// A word is found where a reader of the name would see it, and nowhere else.
#include "query/words.h"

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static void expect(bool is_found, Words words, const char *const *texts)
{
    for (; *texts; texts++)
        if (mentions_word(*texts, words) != is_found)
            fail_msg("'%s' should %s", *texts, is_found ? "match" : "not match");
}

#define FOUND(words, ...) expect(true, words, (const char *[]){__VA_ARGS__, NULL})
#define NOT_FOUND(words, ...) expect(false, words, (const char *[]){__VA_ARGS__, NULL})

static void finds_words_in_each_style_of_name(void **state G_GNUC_UNUSED)
{
    FOUND(WORDS_RUNS_ONCE, "init", "my_init2", "initCL", "CLInit", "GPU_INIT", "Engine::initialize",
          "oclinit", "initopencl", "setup", "set_up", "SetUpDevice", "WinMain");
    FOUND(WORDS_TEST, "run_tests", "testing.c", "AddTest::TestBody");
    FOUND(WORDS_CLEAN_UP, "Engine::~Engine", "cleanup");
    FOUND(WORDS_FAILURE, "Error: no device", "Could not build");
}

static void finds_no_word_inside_another(void **state G_GNUC_UNUSED)
{
    FOUND(WORDS_RUNS_ONCE, "finite_diff_init");
    NOT_FOUND(WORDS_RUNS_ONCE, "", "finite_diff", "FINITE", "domain_step", "remainder", "initial_guess",
              "offset_update");
    NOT_FOUND(WORDS_TEST, "latest", "fastest.c", "testament");
    NOT_FOUND(WORDS_CLEAN_UP, "freeze", "enclose", "closest");
    NOT_FOUND(WORDS_STATUS_CHECK, "gradient", "interrupt");
    NOT_FOUND(WORDS_PADDING, "keypad", "paddle");
    assert_false(mentions_word(NULL, WORDS_TEST));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_words_in_each_style_of_name),
        cmocka_unit_test(finds_no_word_inside_another),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
