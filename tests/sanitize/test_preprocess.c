#include "sanitizer/service/preprocess.h"

#include <setjmp.h>

#include <cmocka.h>

static Preprocessed run(Arena *arena, const char *source)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    g_autoptr(GHashTable) device = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(device, (void *)g_intern_string("DEVICE"), "(1 << 4)");
    return preprocess(arena, &(PreprocessInput){source, "#define GIVEN 3\n", "/", folders, device});
}

static void test_expansion(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"#define A A + B\n#define B A\nA", "A + A"},
        {"#define F(x) x * G\n#define G(x) F(x)\nF(2)(9)", "2 * 9 * G"},
        {"#define F(x) [x]\nF F((a, b)) F\n(F(1))", "F [ ( a , b ) ] [ [ 1 ] ]"},
        {"#define J(a, b, c) a##b##c\nJ(x, , GIVEN) J(, , ) J(1, ., 5f) J(<, <, =)", "xGIVEN 1.5f <<="},
        {"#define S(x) #x\n#define V(x) S(x)\nS( a  +\"\\n\" ) V(GIVEN)", "\"a +\\\"\\\\n\\\"\" \"3\""},
        {"#define P(f, ...) p(f, ##__VA_ARGS__)\n#define N(rest...) n(rest)\nP(a, b, c) N(1, 2)",
         "p ( a , b , c ) n ( 1 , 2 )"},
        {"#define LO\\\r\nNG 1 /* a\nb */ + 2\nLONG // c \\\n d\n__LINE__", "1 + 2 6"},
        {"a$\xC3\xA9 <\\\n<= 1.e\\ \n+3f\v.5-1 /\\\n* c */ 'x'", "a$\xC3\xA9 <<= 1.e+3f .5 - 1 'x'"},
        {"#if DEVICE == 16 && !defined(OTHER) && GIVEN > 2\nDEVICE\n#elif 1 / 0\nno\n#else\nno\n#endif",
         "DEVICE"},
        {"#if -1 < 0u\nno\n#elif (7 % 4 << 1) - 'a' + 97 == 6 ? 1 : 0\nyes\n#endif", "yes"},
        {"#if 0\n#if 1\ndon't\n#else\nno\n#endif\n#error\n#endif\nyes", "yes"},
        {"#define DO(x) _Pragma(#x)\nDO(unroll GIVEN)", "#pragma unroll 3"},
    };
    Arena arena = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Preprocessed output = run(&arena, cases[i][0]);
        assert_null(output.error);
        assert_string_equal(g_strstrip(g_strdelimit((char *)output.text, "\n", ' ')), cases[i][1]);
    }
    arena_clear(&arena);
}

static void test_an_argument_keeps_its_place_and_a_body_has_that_of_its_use(G_GNUC_UNUSED void **state)
{
    Arena arena = {0};
    const char *source = "#define AT(i) p[i]\nAT(\nq[0])";
    Preprocessed output = run(&arena, source);
    uint32_t body = strchr(output.text, 'p') - output.text, argument = strchr(output.text, 'q') - output.text;
    assert_int_equal(preprocessed_origin(&output, body, body + 1).line, 2);
    Origin origin = preprocessed_origin(&output, argument, argument + strlen("q [ 0 ]"));
    assert_int_equal(origin.line, 3);
    assert_string_equal(arena_strndup(&arena, source + origin.begin, origin.end - origin.begin), "q[0]");
    arena_clear(&arena);
}

// Whatever the text, it ends, and every place that it gives lies in the source.
static void test_random_text(G_GNUC_UNUSED void **state)
{
    static const char *const pieces[] = {
        "\n#define ", "\n#if ", "\n#else", "\n#endif", "\n#undef ",   "\n#pragma ", "\n#", "\n",
        "A",          "B",      "F(",      "(",        ")",           ",",          "#",   "##",
        "...",        " ",      "1",       "\"",       "'",           "\\",         "/*",  "defined",
        "_Pragma(",   "?",      ":",       "-",        "__VA_ARGS__", "__has_x"};
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);
    for (int round = 0; round < 20000; round++) {
        g_autoptr(GString) source = g_string_new(NULL);
        for (int i = 0; i < 24; i++)
            g_string_append(source, pieces[g_rand_int_range(chance, 0, G_N_ELEMENTS(pieces))]);
        Arena arena = {0};
        Preprocessed output = run(&arena, source->str);
        for (uint32_t i = 0; i < output.tokens.count; i++)
            assert_in_range(output.tokens.items[i].origin.end, output.tokens.items[i].origin.begin,
                            source->len);
        arena_clear(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_expansion),
        cmocka_unit_test(test_an_argument_keeps_its_place_and_a_body_has_that_of_its_use),
        cmocka_unit_test(test_random_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
