// The checks that --sanitize can make, and how a program under it is told of them.
#pragma once

// The mask of checks, in decimal, and the folder in which the service listens.
#define SANITIZE_VARIABLE "CLDIAG_SANITIZE"
#define SERVICE_FOLDER_VARIABLE "CLDIAG_SANITIZE_FOLDER"

// The others rest on the first, which is always made.
enum { CHECK_MEMORY = 1, CHECK_RACES = 2, CHECK_UNINITIALIZED = 4, CHECK_NOT_FINITE = 8 };

typedef enum {
    MEMORY_GLOBAL,
    MEMORY_LOCAL,
    MEMORY_CONSTANT,
    MEMORY_PRIVATE,
    MEMORY_GENERIC,
    MEMORY_COUNT
} MemorySpace;

// What the code at a site does. Traces hold these numbers, and those of the next two lists.
typedef enum {
    SITE_READ,
    SITE_WRITE,
    SITE_UPDATE, // reads and then writes, as += does
    SITE_ATOMIC,
    SITE_COPY_FROM, // an async copy's two ends
    SITE_COPY_TO,
    SITE_BARRIER, // or anything else that a whole group must reach
    SITE_BRANCH,  // that leads past a barrier
    SITE_KIND_COUNT,
} SiteKind;

typedef enum {
    OBJECT_NONE,    // no known object: a null or wild pointer
    OBJECT_POINTER, // a parameter, as is the next
    OBJECT_IMAGE,
    OBJECT_VARIABLE,
    OBJECT_SVM, // a block that the kernel reached through a pointer in memory
    OBJECT_KIND_COUNT,
} ObjectKind;

typedef enum {
    FAULT_OUTSIDE,
    FAULT_INDEX,      // past one dimension of an array; its numbers count elements
    FAULT_COORDINATE, // outside an image; its numbers count pixels
    FAULT_MISALIGNED,
    FAULT_RACE,
    FAULT_DIVERGENCE,
    FAULT_UNINITIALIZED,
    FAULT_NOT_FINITE,
    FAULT_GUARD_ZONE, // a kernel that was not rewritten has written beside a buffer
    FAULT_KIND_COUNT,
} FaultKind;

// A kernel reports these as it does faults: the limits that it ran into, and a race with an unknown
// work-item.
enum { LIMIT_BARRIERS = FAULT_KIND_COUNT, LIMIT_GROUPS, NAMELESS_RACE };
