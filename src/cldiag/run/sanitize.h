// The option --sanitize, and the service that it needs while the program runs.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    unsigned checks; // 0 without the option
    bool selects_not_finite, no_cache;
    char *cache_dir;
    pid_t service;
} Sanitize;

// `list` is the option's value, or NULL.
bool sanitize_choose(Sanitize *sanitize, const char *list, GError **error);
// Some of cllint's options bear on it too.
void sanitize_note_option(Sanitize *sanitize, const char *name, const char *value);

// Complains where it fails. These do nothing without the option.
bool sanitize_start(Sanitize *sanitize, const char *folder);
void sanitize_stop(Sanitize *sanitize);
char **sanitize_environment(const Sanitize *sanitize, const char *folder, char **environment);
