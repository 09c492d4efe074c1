// What is known of one kernel on one device: the shapes tried so far, and how each went.
#pragma once

#include "cldiag/matmul/run/runner.h"

// A shape's first trial that did not pass, or else its last.
typedef struct {
    Trial trial;
    Outcome outcome;
} Sample;

typedef LIST(const Sample *) Samples;

typedef struct {
    Arena *arena; // holds the samples
    Runner *runner;
    const char *title; // for the progress line
    Form form;         // of its probes
    Samples samples;
    double limit;      // on the runner's `spent`
    gint64 last_shown; // when progress was
    const Sample *smallest_failing;
    unsigned varied_trials; // those of sweep_parameters
} Sweep;

// From now, probes may take this many seconds in all.
void sweep_allow(Sweep *sweep, double seconds);
// Tries a shape with several kinds of data, unless it has been tried. NULL where time does not allow it.
const Sample *sweep_probe(Sweep *sweep, Shape shape);
const Sample *sweep_record(Sweep *sweep, Trial trial, Outcome outcome);
// Probes the few shapes that a simulator has time for, until one fails.
void sweep_simulator(Sweep *sweep);
// Tries the shapes that passed again, each with other values of these parameters, until one fails. Gives that
// one, or NULL. It records nothing.
const Sample *sweep_parameters(Sweep *sweep, unsigned params);
// Whether even the smallest failing shape is too slow to try many like it.
bool sweep_failure_is_slow(const Sweep *sweep);
// Looks for failing shapes below the smallest one so far.
void sweep_shrink(Sweep *sweep);

const Sample *samples_find(const Samples *samples, Shape shape, const Form *form);
unsigned samples_count(const Samples *samples, Result result);
