// What the command line and the configuration together ask of a run.
#pragma once

#include "cllint/arguments.h"
#include "cllint/config.h"
#include "project/project.h"
#include "report/baseline.h"

typedef struct {
    Arena arena;
    const Arguments *arguments;
    const Config *config; // the one above all of the paths
    GHashTable *configs;  // by the interned paths of folders, and of the files themselves
    ProjectOptions project;
    const char *baseline_path; // absolute, or NULL
    Baseline *baseline;        // NULL too while one is being written
    Overlays unsaved;          // an editor's texts, which every pass reads in place of their files
    char **focus;              // unless NULL, a pass may save time by checking only these files in full
    const char *edited;        // unless NULL, fixes are for this file alone, and are not saved
} Setup;

// Fills a zeroed setup, or complains.
bool setup_init(Setup *setup, const Arguments *arguments);
void setup_clear(Setup *setup);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Setup, setup_clear)

// The configuration that is nearest to a file. NULL, with a complaint, where it is wrong.
const Config *setup_config_for(Setup *setup, const char *file);
// Gives the diagnostic its configured level, and says whether it fails the run. False for one not to be
// shown.
bool setup_apply_config(const Setup *setup, const Config *config, Diagnostic *d);
