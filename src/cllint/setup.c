#include "cllint/setup.h"

#include "base/path.h"
#include "project/flags/flags.h"
#include "report/terminal.h"

#define DEFAULT_BASELINE ".cllint-baseline.json"

static const char *folder_above_all(char **paths)
{
    const char *folder = NULL;
    for (; paths && *paths; paths++) {
        const char *path = path_in(NULL, *paths);
        if (!folder)
            folder = g_file_test(path, G_FILE_TEST_IS_DIR) ? path : path_parent(path);
        while (!path_is_within(path, folder))
            folder = path_parent(folder);
    }
    return folder ? folder : path_in(NULL, ".");
}

static char **joined(Arena *arena, char **first, char **second)
{
    LIST(char *) all = {0};
    for (; first && *first; first++)
        LIST_PUSH(arena, &all, *first);
    for (; second && *second; second++)
        LIST_PUSH(arena, &all, *second);
    LIST_PUSH(arena, &all, NULL);
    return all.items;
}

// With their paths counted from the configuration's folder.
static char **configured_flags(Arena *arena, const Config *config)
{
    if (!config->flags)
        return NULL;
    g_autoptr(GPtrArray) flags = g_ptr_array_new(), for_c = g_ptr_array_new();
    flags_add(flags, (const char *const *)config->flags, path_parent(config->path), LANGUAGE_CXX);
    flags_add(for_c, (const char *const *)config->flags, path_parent(config->path), LANGUAGE_C);
    for (guint i = 0; i < for_c->len; i++)
        if (!g_ptr_array_find(flags, for_c->pdata[i], NULL))
            g_ptr_array_add(flags, for_c->pdata[i]);
    g_ptr_array_add(flags, NULL);
    return joined(arena, (char **)flags->pdata, NULL);
}

static ProjectOptions project_options(Arena *arena, const Arguments *arguments, const Config *config)
{
    return (ProjectOptions){
        .paths = arguments->paths,
        .flags = joined(arena, configured_flags(arena, config), arguments->flags),
        .excludes = joined(arena, config->excludes, arguments->excludes),
        .kernel_paths = joined(arena, config->kernel_paths, arguments->kernel_paths),
        .build_dir = arguments->build_dir ? arguments->build_dir : config->build_dir,
        .cache_dir = arguments->cache_dir,
        .no_cache = arguments->no_cache,
        .jobs = arguments->jobs,
        .show_flags = arguments->show_flags,
    };
}

bool setup_init(Setup *setup, const Arguments *arguments)
{
    setup->arguments = arguments;
    setup->configs = g_hash_table_new(NULL, NULL);
    const char *path = arguments->config ? path_in(NULL, arguments->config)
                                         : config_find(folder_above_all(arguments->paths));
    setup->config = path ? config_read(&setup->arena, path) : &default_config;
    if (!setup->config)
        return false;
    g_hash_table_insert(setup->configs, (void *)path, (void *)setup->config);
    setup->project = project_options(&setup->arena, arguments, setup->config);

    setup->baseline_path = arguments->baseline ? path_in(NULL, arguments->baseline) : setup->config->baseline;
    if (arguments->write_baseline && !setup->baseline_path)
        setup->baseline_path = path_in(NULL, DEFAULT_BASELINE);
    if (arguments->write_baseline || !setup->baseline_path)
        return true;
    setup->baseline = baseline_read(setup->baseline_path);
    return setup->baseline != NULL;
}

void setup_clear(Setup *setup)
{
    g_clear_pointer(&setup->baseline, baseline_free);
    g_clear_pointer(&setup->configs, g_hash_table_unref);
    arena_clear(&setup->arena);
}

static const Config *read_nested(Setup *setup, const char *path)
{
    const Config *config = config_read(&setup->arena, path);
    if (config && config->run_key)
        complain("%s: '%s' is ignored in a subfolder's configuration; to use it, check that folder by itself",
                 path, config->run_key);
    g_hash_table_insert(setup->configs, (void *)path, (void *)config);
    return config;
}

const Config *setup_config_for(Setup *setup, const char *file)
{
    if (setup->arguments->config || !g_path_is_absolute(file))
        return setup->config;
    const char *folder = path_parent(file);
    const Config *config = g_hash_table_lookup(setup->configs, folder);
    if (config)
        return config;
    const char *path = config_find(folder);
    config = path ? g_hash_table_lookup(setup->configs, path) : setup->config;
    if (!config)
        config = read_nested(setup, path);
    g_hash_table_insert(setup->configs, (void *)folder, (void *)config);
    return config;
}

// --select sets aside what the configuration selects, ignores and turns off. --ignore adds to it.
bool setup_apply_config(const Setup *setup, const Config *config, Diagnostic *d)
{
    const Choice *given = &setup->arguments->choice;
    const RuleInfo *rule = config_rule(config, d);
    const Level *level = config_level(config, rule);
    if (level && !level->is_off)
        d->severity = level->severity;
    d->fails = given->fail_on ? choice_fails(given, d->rule, d->severity)
                              : choice_fails(&config->choice, rule, d->severity);
    bool is_configured = !(level && level->is_off) && choice_shows(&config->choice, rule, d->severity);
    return (given->select || is_configured) && choice_shows(given, d->rule, d->severity);
}
