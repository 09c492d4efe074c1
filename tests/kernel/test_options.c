// The reader of build options.
#include "kernel/parse/options.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void reads_macros_and_folders(void **state)
{
    (void)state;
    Arena arena = {0};
    BuildOptions options =
        build_options_parse(&arena, " -DA -D B=2\t-DC=\1 -I\"my kernels\" -I lib -cl-std=cl2.0 -w");
    assert_int_equal(options.defines.count, 3);
    assert_string_equal(options.defines.items[0].value, "1");
    assert_string_equal(options.defines.items[1].name, "B");
    assert_string_equal(options.defines.items[1].value, "2");
    assert_null(options.defines.items[2].value);
    assert_int_equal(options.include_dirs.count, 2);
    assert_string_equal(options.include_dirs.items[0], "my kernels");
    assert_string_equal(options.standard, "CL2.0");
    assert_false(options.is_open);
    assert_null(options.malformed);
    arena_clear(&arena);
}

static void judges_words(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        bool is_open;
        const char *malformed, *correction;
    } rows[] = {
        {""},
        {"-cl-nv-verbose -s file.cl -O3"},
        {"-DNAME=one\\ two -DTEXT='a b'"},
        {"-DOFFSET=-1 -DLESS=N-D"},
        {"\1", true},
        {"-DSIZE_\1", true},
        {"-DN=4\1", true},
        {"-x clc++", true},
        {"-cl-std=CLC++2021", false},
        {"-cl-std=CL4.0", true},
        {"-D", true, "-D"},
        {"-I -w", true, "-I"},
        {"-D4=N", true, "4=N"},
        {"-DN=4 M=8", true, "M=8"},
        {"-DN=4-DM=8", true, "-DN=4-DM=8", "-DN=4 -DM=8"},
        {"-cl-mad-enable-DN", true, "-cl-mad-enable-DN", "-cl-mad-enable -DN"},
        {"-cl-mad-enabled", true, "-cl-mad-enabled", "-cl-mad-enable"},
        {"-cl-std=2.0", true, "-cl-std=2.0", "-cl-std=CL2.0"},
    };
    Arena arena = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        BuildOptions options = build_options_parse(&arena, rows[i].text);
        if (options.is_open != rows[i].is_open || g_strcmp0(options.malformed, rows[i].malformed) != 0 ||
            g_strcmp0(options.correction, rows[i].correction) != 0)
            fail_msg("misread: %s", rows[i].text);
    }
    arena_clear(&arena);
}

// However well-formed options are ordered and spaced, each macro is read, and nothing is refused.
static void reads_any_arrangement(void **state)
{
    (void)state;
    static const char *const others[] = {"-w", "-I dir", "-Idir", "-cl-mad-enable", "-cl-std=CL1.2", "-O2"};
    static const char *const blanks[] = {" ", "  ", "\t", "\r\n"};
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int round = 0; round < 500; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        int macros = 0;
        for (int words = g_rand_int_range(random, 0, 12); words > 0; words--) {
            const char *blank = blanks[g_rand_int_range(random, 0, G_N_ELEMENTS(blanks))];
            if (g_rand_boolean(random))
                g_string_append_printf(text, "-D%sM=%d", g_rand_boolean(random) ? blank : "", macros++);
            else
                g_string_append(text, others[g_rand_int_range(random, 0, G_N_ELEMENTS(others))]);
            g_string_append(text, blank);
        }
        Arena arena = {0};
        BuildOptions options = build_options_parse(&arena, text->str);
        assert_null(options.malformed);
        assert_int_equal(options.defines.count, macros);
        for (int i = 0; i < macros; i++)
            assert_int_equal(g_ascii_strtoll(options.defines.items[i].value, NULL, 10), i);
        arena_clear(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_macros_and_folders),
        cmocka_unit_test(judges_words),
        cmocka_unit_test(reads_any_arrangement),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
