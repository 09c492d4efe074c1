// A plan is a rewritten program, with the tables that tell how to launch it and how to read its reports. It
// is one block of bytes: this header, the kernels, the objects, the sites, and then the texts.
#pragma once

#include "trace/checks.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint32_t PlanText; // an offset among the texts; 0 is the empty one

// The rewriter gives offsets in the preprocessed text, and the service turns them into the user's own.
typedef struct {
    PlanText file; // empty for the program's source, as against a header
    uint32_t line, begin, end;
} PlanPlace;

typedef struct {
    PlanText refusal; // why the program was not rewritten; then all else but `refused_at` is empty
    PlanPlace refused_at;
    PlanText source, options;
    uint32_t scratch_size; // of the largest access
    uint32_t kernel_count, object_count, site_count, text_size;
} Plan;

typedef struct {
    PlanText name;
    PlanText limit;                    // a part of the checks that its code defeats
    uint32_t first_param, param_count; // among the objects
    uint32_t local_cells;              // for its own __local variables
    bool searches;                     // it may follow pointers that it finds in memory
    bool writes_unseen;                // through a function that we do not know
} PlanKernel;

typedef struct {
    PlanText name;
    PlanPlace place;
    uint32_t element_size;
    uint8_t kind, space; // ObjectKind, MemorySpace
    uint8_t cell_shift;  // one cell of race shadow stands for 2^shift bytes
    bool is_written;
} PlanObject;

// Site 0 stands for one that is unknown.
typedef struct {
    PlanPlace place;
    uint32_t size; // in bytes
    uint32_t kind; // SiteKind
} PlanSite;

static inline PlanKernel *plan_kernels(const Plan *plan)
{
    return (PlanKernel *)(plan + 1);
}

static inline PlanObject *plan_objects(const Plan *plan)
{
    return (PlanObject *)(plan_kernels(plan) + plan->kernel_count);
}

static inline PlanSite *plan_sites(const Plan *plan)
{
    return (PlanSite *)(plan_objects(plan) + plan->object_count);
}

static inline const char *plan_text(const Plan *plan, PlanText text)
{
    return (const char *)(plan_sites(plan) + plan->site_count) + text;
}

static inline bool plan_has_size(const Plan *plan, size_t size)
{
    return size >= sizeof *plan && size == sizeof *plan + (uint64_t)plan->kernel_count * sizeof(PlanKernel) +
                                               (uint64_t)plan->object_count * sizeof(PlanObject) +
                                               (uint64_t)plan->site_count * sizeof(PlanSite) +
                                               plan->text_size;
}

// What a rewritten kernel takes after its own arguments, and what it reports. rewriter/checks has the same
// layouts.

enum { REPORT_ENTRIES = 64, REPORT_SCRATCH_OFFSET = 4096, ENTRY_KIND_BITS = 4, ITEM_BITS = 28 };
enum { CELL_SIZE = 16 };                                 // the last write and a read, a word each
enum { NO_OBJECT = 0x3fffffff, FIRST_SVM = 0x40000000 }; // numbers beyond the plan's objects

typedef struct {
    uint32_t key; // the site, and below it the kind; 0 where the entry is free
    uint32_t count, object, other_site;
    uint64_t item, other_item; // by group and then within it
    int64_t offset;
    uint64_t size;
} ReportEntry;

typedef struct {
    uint32_t local_size[4]; // zeros where the work-items count as groups of one
    ReportEntry entries[REPORT_ENTRIES];
} DeviceReport;

// It follows three buffers: the report, the race shadow, and the addresses and sizes of the SVM blocks.
typedef struct {
    uint64_t slot_count, slot_cells; // each work-group in flight takes a slot for its __local memory
    uint64_t first_slot;             // a cell; the slots' locks are at the start of the shadow
    uint64_t svm_count;
} LaunchArgument;

// One for each pointer parameter. The buffer of its flags for written bytes comes next, or NULL.
typedef struct {
    uint64_t before, size; // of the block, and how far into it the pointer lies
    uint64_t first_cell;   // plus 1, or 0 for no race shadow
    uint64_t first_flag;
} RegionArgument;
