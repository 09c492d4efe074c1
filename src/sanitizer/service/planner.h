// Answers one request for a plan.
#pragma once

typedef struct {
    const char *rewriter; // the path of the program, which may be missing
    const char *cache;    // a folder
    const char *scratch;  // another
} Planner;

void planner_serve(const Planner *planner, int socket);
