#include "cllint/config.h"

#include "base/path.h"
#include "report/json.h"
#include "report/terminal.h"

#include <string.h>

enum { CONFIG_VERSION = 2, KIB = 1024 };

const Config default_config = {.settings = {.stack_warning = 512 * KIB, .stack_error = 8 * KIB * KIB}};

typedef struct {
    Arena *arena;
    Config *config;
    const char *folder, *text;
    const char *at; // the key or value that is being read
} Reader;

// cJSON keeps no places, but it keeps the order, so each string is looked for after the one before.
static void move_to(Reader *reader, const char *string)
{
    const char *found = strstr(reader->at, arena_printf(reader->arena, "\"%s\"", string));
    reader->at = found ? found : reader->at;
}

G_GNUC_PRINTF(2, 3) static bool refuse(Reader *reader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_complain(reader->config->path, reader->text, reader->at,
                  arena_vprintf(reader->arena, format, arguments));
    va_end(arguments);
    return false;
}

// One string stands for a list of one.
static bool read_list(Reader *reader, const cJSON *value, char ***list)
{
    int count = cJSON_IsArray(value) ? cJSON_GetArraySize(value) : 1;
    const cJSON *item = cJSON_IsArray(value) ? value->child : value;
    *list = ARENA_ARRAY(reader->arena, char *, count + 1);
    for (int i = 0; i < count; i++, item = item->next) {
        if (!cJSON_IsString(item))
            return refuse(reader, "'%s' takes a list of strings", value->string);
        (*list)[i] = arena_printf(reader->arena, "%s", item->valuestring);
    }
    return true;
}

static bool check_name(Reader *reader, const char *name, NameKind kind)
{
    move_to(reader, name);
    g_autofree char *problem = name_problem(name, kind);
    return !problem || refuse(reader, "%s", problem);
}

static bool read_names(Reader *reader, const cJSON *value, char ***names, NameKind kind)
{
    if (!read_list(reader, value, names))
        return false;
    for (char **name = *names; *name; name++)
        if (!check_name(reader, *name, kind))
            return false;
    return true;
}

static bool read_path(Reader *reader, const cJSON *value, const char **path)
{
    if (!cJSON_IsString(value))
        return refuse(reader, "'%s' takes a path", value->string);
    *path = path_in(reader->folder, value->valuestring);
    return true;
}

static bool read_size(Reader *reader, const cJSON *value, uint64_t *size)
{
    if (!cJSON_IsNumber(value) || value->valuedouble < 1 || value->valuedouble > 0x1p53)
        return refuse(reader, "'%s' takes a number of bytes, from 1", value->string);
    *size = value->valuedouble;
    return true;
}

typedef struct {
    const char *name;
    bool (*read)(Reader *reader, const cJSON *value);
    bool is_for_run;
} Key;

static bool refuse_key(Reader *reader, const char *name, const Key *keys)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (; keys->name; keys++)
        g_strv_builder_add(builder, keys->name);
    g_auto(GStrv) names = g_strv_builder_end(builder);
    g_autofree char *all = g_strjoinv(", ", names);
    g_autofree char *hint =
        suggestion(name, (const char *const *)names, arena_printf(reader->arena, "; the keys are %s", all));
    return refuse(reader, "unknown key '%s'%s", name, hint);
}

static bool read_object(Reader *reader, const cJSON *object, const Key *keys)
{
    if (!cJSON_IsObject(object))
        return refuse(reader, "an object, in braces, is needed here");
    for (const cJSON *value = object->child; value; value = value->next) {
        reader->at += *reader->at == '"';
        move_to(reader, value->string);
        const Key *key = keys;
        while (key->name && !g_str_equal(key->name, value->string))
            key++;
        if (!key->name)
            return refuse_key(reader, value->string, keys);
        if (cJSON_GetObjectItemCaseSensitive(object, key->name) != value)
            return refuse(reader, "'%s' is set twice", key->name);
        if (!key->read(reader, value))
            return false;
        if (key->is_for_run)
            reader->config->run_key = key->name;
    }
    return true;
}

static bool read_version(Reader *reader, const cJSON *value)
{
    double version = cJSON_GetNumberValue(value);
    if (version != 1 && version != CONFIG_VERSION)
        return refuse(reader, "'version' takes the number 1 or %d in this release of cllint", CONFIG_VERSION);
    reader->config->version = (unsigned)version;
    return true;
}

static bool read_select(Reader *reader, const cJSON *value)
{
    return read_names(reader, value, &reader->config->choice.select, NAMES_RULES_OR_LEVELS) &&
           (*reader->config->choice.select ||
            refuse(reader, "'select' is empty, so nothing would be reported"));
}

static bool read_ignore(Reader *reader, const cJSON *value)
{
    return read_names(reader, value, &reader->config->choice.ignore, NAMES_RULES_OR_LEVELS);
}

static bool read_fail_on(Reader *reader, const cJSON *value)
{
    return read_names(reader, value, &reader->config->choice.fail_on, NAMES_FAILING_FINDINGS);
}

static bool read_levels(Reader *reader, const cJSON *levels)
{
    if (!cJSON_IsObject(levels))
        return refuse(reader, "'levels' takes an object, such as {\"leak\": \"error\"}");
    for (const cJSON *value = levels->child; value; value = value->next) {
        if (!check_name(reader, value->string, NAMES_RULES))
            return false;
        const char *name = cJSON_IsString(value) ? value->valuestring : "";
        Level level = {g_intern_string(value->string), .is_off = g_str_equal(name, "off")};
        if (!level.is_off && !severity_parse(name, &level.severity))
            return refuse(reader, "the level of '%s' must be \"error\", \"warning\", \"advice\" or \"off\"",
                          level.name);
        LIST_PUSH(reader->arena, &reader->config->levels, level);
    }
    return true;
}

// As in .gitignore, a pattern with a slash before its end starts from the file's own folder.
static bool read_exclude(Reader *reader, const cJSON *value)
{
    if (!read_list(reader, value, &reader->config->excludes))
        return false;
    g_autofree char *folder =
        g_regex_escape_string(reader->folder, -1); // which covers a pattern's * ? [ and \ too
    for (char **pattern = reader->config->excludes; *pattern; pattern++) {
        const char *slash = strchr(*pattern, '/'), *body = *pattern + (**pattern == '!');
        if (slash && slash[1])
            *pattern = arena_printf(reader->arena, "%s%s/%s", body == *pattern ? "" : "!", folder,
                                    body + g_str_has_prefix(body, "./"));
    }
    return true;
}

static bool read_flags(Reader *reader, const cJSON *value)
{
    static const char advice[] =
        "'flags' takes a list with one flag in each string, such as [\"-Iinclude\", \"-DN=4\"]";
    if (!cJSON_IsArray(value))
        return refuse(reader, "%s", advice);
    if (!read_list(reader, value, &reader->config->flags))
        return false;
    // Only a warning, since a folder or a macro's value may hold such text.
    for (char **flag = reader->config->flags; *flag; flag++)
        if (g_regex_match_simple("^-(I|isystem|include) | -[IDU]\\S", *flag, G_REGEX_RAW, 0))
            complain("%s: \"%s\" is read as one flag; %s", reader->config->path, *flag, advice);
    return true;
}

static bool read_kernels(Reader *reader, const cJSON *value)
{
    if (!read_list(reader, value, &reader->config->kernel_paths))
        return false;
    for (char **path = reader->config->kernel_paths; *path; path++)
        *path = (char *)path_in(reader->folder, *path);
    return true;
}

static bool read_build_dir(Reader *reader, const cJSON *value)
{
    return read_path(reader, value, &reader->config->build_dir);
}

static bool read_baseline(Reader *reader, const cJSON *value)
{
    return read_path(reader, value, &reader->config->baseline);
}

static bool read_opencl_version(Reader *reader, const cJSON *value)
{
    static const char *const versions[] = {"1.0", "1.1", "1.2", "2.0", "2.1", "2.2", "3.0", "3.1", NULL};
    const char *text = cJSON_GetStringValue(value);
    if (!text || !g_strv_contains(versions, text))
        return refuse(reader, "'opencl-version' takes \"1.0\", \"1.1\", \"1.2\", \"2.0\", \"2.1\", \"2.2\", "
                              "\"3.0\" or \"3.1\"");
    reader->config->settings.target_version = (text[0] - '0') * 100 + (text[2] - '0') * 10;
    return true;
}

static bool read_stack_warning(Reader *reader, const cJSON *value)
{
    return read_size(reader, value, &reader->config->settings.stack_warning);
}

static bool read_stack_error(Reader *reader, const cJSON *value)
{
    return read_size(reader, value, &reader->config->settings.stack_error);
}

static bool read_thresholds(Reader *reader, const cJSON *value)
{
    static const Key keys[] = {{"stack-warning", read_stack_warning}, {"stack-error", read_stack_error}, {0}};
    if (!read_object(reader, value, keys))
        return false;
    RuleSettings *settings = &reader->config->settings;
    settings->stack_warning = MIN(settings->stack_warning, settings->stack_error);
    return true;
}

const Config *config_read(Arena *arena, const char *path)
{
    static const Key keys[] = {
        {"version", read_version},
        {"select", read_select},
        {"ignore", read_ignore},
        {"fail-on", read_fail_on},
        {"levels", read_levels},
        {"exclude", read_exclude, true},
        {"flags", read_flags, true},
        {"kernels", read_kernels, true},
        {"build-dir", read_build_dir, true},
        {"baseline", read_baseline, true},
        {"opencl-version", read_opencl_version, true},
        {"thresholds", read_thresholds, true},
        {0},
    };
    g_autofree char *text = NULL;
    g_autoptr(cJSON) document = json_read(path, &text);
    Config *config = arena_copy(arena, &default_config, sizeof default_config);
    config->path = path;
    Reader reader = {arena, config, path_parent(path), text, text};
    return document && read_object(&reader, document, keys) ? config : NULL;
}

const char *config_find(const char *folder)
{
    for (;; folder = path_parent(folder)) {
        const char *path = path_in(folder, ".cllint.json");
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return path;
        if (g_str_equal(folder, "/"))
            return NULL;
    }
}

static bool lists(char **names, const char *name)
{
    return names && g_strv_contains((const char *const *)names, name);
}

const RuleInfo *config_rule(const Config *config, const Diagnostic *d)
{
    const char *id = d->rule->id;
    const Level *level = config_level(config, d->rule);
    bool knows_rule = config->version == CONFIG_VERSION || lists(config->choice.select, id) ||
                      lists(config->choice.ignore, id) || lists(config->choice.fail_on, id) ||
                      (level && g_str_equal(level->name, id));
    return d->former_rule && !knows_rule ? d->former_rule : d->rule;
}

const Level *config_level(const Config *config, const RuleInfo *rule)
{
    const Level *found = NULL;
    for (uint32_t i = 0; i < config->levels.count; i++) {
        const Level *level = &config->levels.items[i];
        if (g_str_equal(level->name, rule->id) || (!found && g_str_equal(level->name, rule->group)))
            found = level;
    }
    return found;
}
