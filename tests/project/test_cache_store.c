// The cache as a store of bytes: what it gives back, and how large it lets itself grow.
#include "project/cache/cache.h"

#include <ftw.h>
#include <setjmp.h>
#include <stdio.h>

#include <cmocka.h>

static int make_folder(void **state)
{
    *state = g_dir_make_tmp("cache-XXXXXX", NULL);
    return *state == NULL;
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED, int kind G_GNUC_UNUSED,
                        struct FTW *place G_GNUC_UNUSED)
{
    return remove(path);
}

static int remove_folder(void **state)
{
    g_autofree char *folder = *state;
    return nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void gives_back_by_key(void **state)
{
    Cache *cache = cache_new(*state);
    g_autoptr(GBytes) stored = g_bytes_new_static("unit", 4);
    cache_put(cache, (CacheKey){1, 2}, 77, stored);
    uint64_t digest = 0;
    g_autoptr(GBytes) found = cache_get(cache, (CacheKey){1, 2}, &digest);
    assert_true(found && g_bytes_equal(found, stored));
    assert_int_equal(digest, 77);
    assert_null(cache_get(cache, (CacheKey){2, 2}, &digest));
    cache_free(cache);
}

static void stays_within_its_bound(void **state)
{
    enum { MIB = 1 << 20, STORED = 24, MIB_ON_A_SHELF = 16 };
    g_autoptr(GBytes) large = g_bytes_new_take(g_malloc0(MIB), MIB);
    Cache *cache = cache_new(*state);
    for (uint64_t number = 0; number < STORED; number++)
        cache_put(cache, (CacheKey){.high = number}, 0, large);
    cache_free(cache);

    cache = cache_new(*state);
    unsigned kept = 0;
    for (uint64_t number = 0, digest; number < STORED; number++) {
        g_autoptr(GBytes) found = cache_get(cache, (CacheKey){.high = number}, &digest);
        kept += found != NULL;
    }
    cache_free(cache);
    assert_in_range(kept, MIB_ON_A_SHELF - 1, MIB_ON_A_SHELF);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(gives_back_by_key, make_folder, remove_folder),
        cmocka_unit_test_setup_teardown(stays_within_its_bound, make_folder, remove_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
