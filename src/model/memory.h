// Buffers, images and pipes. An SVM allocation is one too, though the program never sees its handle.
#pragma once

#include "model/model.h"
#include "model/range.h"

// The CL_MEM_* bits of the core API.
enum { CORE_MEM_FLAGS = 0x1FBF };

typedef enum { MEMORY_UNKNOWN, MEMORY_BUFFER, MEMORY_IMAGE, MEMORY_PIPE, MEMORY_SVM } MemoryKind;

typedef struct {
    uint32_t type;                        // CL_MEM_OBJECT_IMAGE2D and its like; 0 where unknown
    uint32_t channel_order, channel_type; // 0 where unknown
    Number width, height, depth, array_size;
    Number row_pitch, slice_pitch;
} Image;

typedef struct {
    const Site *site;
    Value pointer;
    Range range;    // in the root
    uint64_t flags; // CL_MAP_*; 0 where unknown
} Mapping;

// Host memory that bytes of a buffer are known to equal.
typedef struct {
    const Site *site; // of the call that supplied them; NULL where there is no such memory
    Value pointer;
    Range range;
    uint64_t writes; // of the block, then
} Mirror;

// Content that was computed from a buffer which nothing had written.
typedef struct {
    const Site *launch; // NULL for sound content
    const Site *made;   // that buffer
    Span read;          // in the kernel
} Garbage;

// The state of the bytes, which a sub-buffer shares with its parent.
typedef struct {
    bool is_written; // or may be
    bool is_exposed; // commands that we cannot see may use it
    // The one command that has written so far, where that was a write of the first `first_bytes`.
    const Site *first_write;
    Number first_bytes;
    Garbage garbage; // followed in a run
    const Site *last_launch;
    GArray *mappings; // of Mapping; NULL before the first
    Mirror mirror;
    // Under CL_MEM_USE_HOST_PTR: a change on one side that no map or transfer has brought to the other.
    const Site *device_change, *host_change;
    const Site *first_fill; // the same as `host_change`, before any launch
} Storage;

typedef struct Memory {
    MemoryKind kind;
    bool is_kind_asked;       // by the program, which may branch on the answer
    bool has_flags;           // they are known
    uint64_t flags;           // with those that a sub-buffer inherits; 0 where unknown
    const IrNode *flags_node; // may be NULL
    Number size;              // may be unknown, as it is for an image
    const IrNode *size_node;  // may be NULL
    // What the host keeps in it: the type behind its host pointer or its first write, or else the one that
    // its size measures. NULL where unknown.
    const IrType *element;
    bool element_is_data; // `element` is the type of data that was copied in, not only of a `sizeof`
    Object *parent;       // of a sub-buffer, or of an image that was made from a buffer
    Number origin;        // in the parent
    Image image;
    Value host;      // the memory behind CL_MEM_USE_HOST_PTR; an SVM allocation's own pointer
    Storage storage; // of a root
} Memory;

// What a call that makes a memory object says of it. A rule may ask this before the object exists.
Memory memory_describe(const Call *call);

static inline bool object_is_svm(const Object *object)
{
    return object->kind == HANDLE_MEM && object->memory->kind == MEMORY_SVM;
}

// The object that owns the bytes: itself, or its furthest parent.
static inline Object *memory_root(const Object *object)
{
    return object->memory->parent ? memory_root(object->memory->parent) : (Object *)object;
}

static inline Storage *memory_storage(const Object *object)
{
    return &memory_root(object)->memory->storage;
}

static inline uint32_t memory_mapping_count(const Object *object)
{
    const GArray *mappings = memory_storage(object)->mappings;
    return mappings ? mappings->len : 0;
}

static inline const Mapping *memory_mapping(const Object *object, uint32_t index)
{
    return &g_array_index(memory_storage(object)->mappings, Mapping, index);
}

// The index of the mapping that gave the pointer, or -1.
int memory_find_mapping(const Object *object, Value pointer);
// The SVM allocation that the pointer points into, or NULL. `offset` may be NULL.
Object *model_svm(const Model *model, Value pointer, Number *offset);

// Whether any of the CL_MEM_* flags is known to be set.
static inline bool memory_has(const Object *object, uint64_t flags)
{
    return object->memory->flags & flags;
}
