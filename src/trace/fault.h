// What the sanitizer tells of a run: the faults that kernels made, and how far each kernel was checked.
#pragma once

#include "trace/checks.h"

#include <stdint.h>

// Stands for the call that was under way when its host was asked; 0 for none.
typedef uint64_t CallMark;

// No text in these is NULL.
typedef struct {
    const char *file;          // a header, or empty for the program's own source
    uint64_t line, begin, end; // all 0 where the place is unknown
} KernelPlace;

typedef struct {
    KernelPlace place;
    uint64_t kind; // SiteKind
    uint64_t size;
    uint64_t has_item, item[3]; // the global id
} FaultAccess;

typedef struct {
    uint64_t kind, space; // ObjectKind, MemorySpace
    const char *name;
    KernelPlace place;
    uint64_t argument; // its index plus 1, or 0
    uint64_t size, element_size;
    CallMark made;
} FaultObject;

// The first of `count` faults of one kind, at one place, in one launch.
typedef struct {
    uint64_t kind; // FaultKind
    const char *kernel;
    CallMark launch, build;
    uint64_t program;   // numbers the builds
    const char *source; // with a program's first fault, and empty after that
    uint64_t count, dimensions;
    FaultAccess access;
    FaultAccess other; // that it races with, or the branch that led past the barrier
    FaultObject object;
    uint64_t offset; // signed
    uint64_t detail; // the axis of a coordinate, the alignment that was due, or whether it was a NaN
} Fault;

// It comes at a kernel's first launch, and again for each new reason, or when the checks take more memory.
typedef struct {
    const char *kernel;
    CallMark launch;
    uint64_t is_rewritten;
    const char *reason;              // why some or all of it was not checked; empty where all was
    uint64_t race_bytes, flag_bytes; // of device memory
} KernelCoverage;

// The fields in the order in which a trace holds them. Add new ones at the end only.
// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments name members
#define PLACE_FIELDS(NUMBER, TEXT, at) TEXT(at.file) NUMBER(at.line) NUMBER(at.begin) NUMBER(at.end)
#define ACCESS_FIELDS(NUMBER, TEXT, at)                                                   \
    PLACE_FIELDS(NUMBER, TEXT, at.place) NUMBER(at.kind) NUMBER(at.size) NUMBER(at.has_item) \
    NUMBER(at.item[0]) NUMBER(at.item[1]) NUMBER(at.item[2])
#define FAULT_FIELDS(NUMBER, TEXT)                                                                    \
    NUMBER(kind) TEXT(kernel) NUMBER(launch) NUMBER(build) NUMBER(program) TEXT(source) NUMBER(count) \
    NUMBER(dimensions) ACCESS_FIELDS(NUMBER, TEXT, access) ACCESS_FIELDS(NUMBER, TEXT, other)         \
    NUMBER(object.kind) NUMBER(object.space) TEXT(object.name) PLACE_FIELDS(NUMBER, TEXT, object.place) \
    NUMBER(object.argument) NUMBER(object.size) NUMBER(object.element_size) NUMBER(object.made)       \
    NUMBER(offset) NUMBER(detail)
#define COVERAGE_FIELDS(NUMBER, TEXT) \
    TEXT(kernel) NUMBER(launch) NUMBER(is_rewritten) TEXT(reason) NUMBER(race_bytes) NUMBER(flag_bytes)
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on
