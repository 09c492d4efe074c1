// .cllint.json: finding the one that governs a folder, and reading it.
#pragma once

#include "cllint/choice.h"
#include "rules/rule.h"

typedef struct {
    const char *name; // of a rule or a group
    Severity severity;
    bool is_off;
} Level;

// Paths are absolute. Lists end with NULL, and what the file does not set is NULL.
typedef struct {
    const char *path; // NULL for the defaults
    unsigned version; // 0 where it names none, which means 1
    Choice choice;
    LIST(Level) levels;

    // These hold for a whole run, and so are taken only from the file above all of its paths.
    char **flags, **excludes, **kernel_paths;
    const char *build_dir, *baseline;
    RuleSettings settings;
    const char *run_key; // one of them that the file sets
} Config;

// Complains, with the place, and gives NULL. The path is absolute.
const Config *config_read(Arena *arena, const char *path);
extern const Config default_config;

// The path of the nearest file in or above an absolute folder, interned, or NULL.
const char *config_find(const char *folder);
// The rule that the file knows the finding by. One of version 1 may know it by its former rule.
const RuleInfo *config_rule(const Config *config, const Diagnostic *d);
// NULL where the file leaves the rule at its own level.
const Level *config_level(const Config *config, const RuleInfo *rule);
