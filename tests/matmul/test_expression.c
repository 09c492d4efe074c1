// The expression reader: known values, known errors, random trees, and random bytes.
#include "cldiag/matmul/launch/expression.h"

#include <glib.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

static const Variable variables[] = {{"M", 17}, {"K", 5}, {"N", 32}, {0}};

static void follows_c_precedence(G_GNUC_UNUSED void **state)
{
    const Variable cases[] = {{"1+2*3", 7},
                              {" ( 1 + 2 ) * 3 ", 9},
                              {"N-M-K", 10},
                              {"N/K/2", 3},
                              {"-M%K", -2},
                              {"roundup(M,16)", 32},
                              {"roundup(N,16)", 32},
                              {"ceildiv(M,16)", 2},
                              {"max(K,min(M,N))", 17},
                              {"9223372036854775807", INT64_MAX}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Evaluation result = expression_evaluate(cases[i].name, variables);
        assert_null(result.error);
        assert_int_equal(result.value, cases[i].value);
        assert_int_equal(result.end, strlen(cases[i].name));
    }
}

static void refuses_what_has_no_value(G_GNUC_UNUSED void **state)
{
    g_autofree char *deep = g_strnfill(100000, '(');
    const char *const cases[][2] = {{"", "a number"},
                                    {"M+", "a number"},
                                    {"MN", "a number"},
                                    {"(M", "')'"},
                                    {"roundup(M)", "','"},
                                    {"min M", "'('"},
                                    {"M/0", "divisor"},
                                    {"roundup(M,-1)", "divisor"},
                                    {"9223372036854775808", "64 bits"},
                                    {"roundup(9223372036854775807,2)", "64 bits"},
                                    {deep, "nested"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *error = expression_evaluate(cases[i][0], variables).error;
        assert_true(error && strstr(error, cases[i][1]));
    }
}

// Writes a random expression, and gives its value, worked out in floating point.
static double write_tree(GRand *random, GString *text, int depth)
{
    int choice = g_rand_int_range(random, 0, depth ? 7 : 2), number = g_rand_int_range(random, 1, 10);
    if (choice == 0) {
        g_string_append_printf(text, "%d", number);
        return number;
    }
    if (choice == 1) {
        g_string_append(text, variables[number % 3].name);
        return (double)variables[number % 3].value;
    }
    g_string_append(text, choice == 5 ? "ceildiv(" : "(");
    double x = write_tree(random, text, depth - 1);
    if (choice >= 5) {
        g_string_append_printf(text, "%c%d)", choice == 5 ? ',' : '/', number);
        return choice == 5 ? ceil(x / number) : trunc(x / number);
    }
    g_string_append_printf(text, " %c ", "+-*"[choice - 2]);
    double y = write_tree(random, text, depth - 1);
    g_string_append_c(text, ')');
    return choice == 2 ? x + y : choice == 3 ? x - y : x * y;
}

static void agrees_with_random_trees(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 20000; i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        int64_t expected = (int64_t)write_tree(random, text, 3);
        Evaluation result = expression_evaluate(text->str, variables);
        assert_null(result.error);
        assert_int_equal(result.value, expected);
        assert_int_equal(result.used & 1, strchr(text->str, 'M') != NULL);
    }
}

// Whatever the text, the part that was accepted means the same by itself.
static void reads_a_prefix_of_random_text(G_GNUC_UNUSED void **state)
{
    const char *const pieces[] = {"M", "K", "0", "7", "99999999999", "(",    ")",        ",",   "+",
                                  "-", "*", "/", "%", " ",           "min(", "roundup(", "\xff"};
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int i = 0; i < 50000; i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int length = g_rand_int_range(random, 0, 9); length > 0; length--)
            g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        Evaluation whole = expression_evaluate(text->str, variables);
        assert_true(whole.end <= text->len);
        if (whole.error)
            continue;
        Evaluation prefix = expression_evaluate(g_string_truncate(text, whole.end)->str, variables);
        assert_null(prefix.error);
        assert_int_equal(prefix.value, whole.value);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(follows_c_precedence),
        cmocka_unit_test(refuses_what_has_no_value),
        cmocka_unit_test(agrees_with_random_trees),
        cmocka_unit_test(reads_a_prefix_of_random_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
