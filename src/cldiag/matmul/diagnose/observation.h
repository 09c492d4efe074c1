// Puts evidence into words. These are facts about runs; cause.h draws the conclusions.
#pragma once

#include "cldiag/matmul/diagnose/evidence.h"

typedef LIST(const char *) Lines;

// NULL for no lines.
const char *lines_join(Arena *arena, const Lines *lines, const char *separator);

// "3x4x5", or "3x4x5 with ldb = 8". `note` follows the shape.
const char *observe_trial(Arena *arena, const Trial *trial, const char *note);
// What a parameter is in this form, if it is not changed: "1", "N" or "K*ldb".
const char *observe_plain_value(Arena *arena, const Form *form, Param param);
// What went wrong in one failing sample, in a line.
const char *observe_sample(Arena *arena, const Sample *sample);
Lines observe_evidence(Arena *arena, const Evidence *evidence, const KernelSpec *spec);

// "the terms k = 32 to 36 are missing".
const char *observe_terms(Arena *arena, const Evidence *evidence);
// "B is indexed with a pitch of K instead of N".
const char *observe_layout(Arena *arena, const Evidence *evidence, const KernelSpec *spec);
// "A*B + C".
const char *observe_factors(Arena *arena, const Evidence *evidence);
// "B is stored by columns", for the layout in which the kernel is right.
const char *observe_other_layout(Arena *arena, const Evidence *evidence, const KernelSpec *spec);
// " (lines 19 and 24)", or nothing where the place is unknown.
const char *observe_place(Arena *arena, const Evidence *evidence, Flaw flaw);
// "A and B" for the matrices that have a sample, or NULL for none.
const char *observe_matrices(Arena *arena, const Sample *const samples[MATRIX_COUNT]);
