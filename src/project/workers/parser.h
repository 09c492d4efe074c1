// A request becomes a unit: from the cache while nothing it depends on has changed, and else from a worker.
#pragma once

#include "frontend/frontend.h"
#include "project/cache/cache.h"
#include "project/discover/disk.h"
#include "project/project.h"

typedef struct Parser Parser;

typedef struct {
    IrUnit *unit;               // for ir_unit_free, or NULL
    const char *failure;        // why it is NULL; interned
    bool is_put_off;            // see ParseRequest.may_put_off
    LIST(const char *) headers; // the user's own that were read; interned, and in the unit's arena
    Slice inputs;               // the reply's lists of files read and missing, in the unit's arena
} Parsed;

// `cache` is NULL where it is off.
Parser *parser_new(Disk *disk, Cache *cache, const ProjectOptions *options);
void parser_free(Parser *parser);

// Any thread may call these. The request's flags may not be NULL.
bool parser_recall(Parser *parser, const ParseRequest *request, Parsed *parsed);
Parsed parser_parse(Parser *parser, const ParseRequest *request);
// Of the threads that ask for the same at once, one parses, and the others get it from the cache.
Parsed parser_recall_or_parse(Parser *parser, const ParseRequest *request);
