// What a rewritten kernel calls: first reports, regions and bounds. The files of this folder stand before the user's
// code, so every name at file scope has a prefix.
// The rewriter defines the constants in capitals that are not defined here, and sanitizer/plan.h describes the
// layouts that the host shares. The host defines CLDIAG_ON_CPU: the work-items of a group take turns there.

#if CLDIAG_RACES
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

#if __OPENCL_C_VERSION__ >= 120
#define CLDIAG_STATIC static
#else
#define CLDIAG_STATIC
#endif
#define CLDIAG_INLINE CLDIAG_STATIC __attribute__((always_inline))
#define CLDIAG_APART CLDIAG_STATIC __attribute__((noinline))
#define CLDIAG_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define CLDIAG_HAS_CELLS (CLDIAG_RACES || CLDIAG_UNINITIALIZED)

// PoCL folds the address of a __local array into a static function that is too long to inline, and then moves the
// array. The checks make functions that long.
#if CLDIAG_ON_CPU
#define CLDIAG_USERS_STATIC
#else
#define CLDIAG_USERS_STATIC static
#endif

typedef struct {
    uint key, count, object, other_site;
    ulong item, other_item;
    long offset;
    ulong size;
} cldiag_entry;

typedef struct {
    uint local_size[4];
    cldiag_entry entries[CLDIAG_REPORT_ENTRIES];
} cldiag_report;

// The object that a pointer was derived from. Each pointer variable has one beside it. NVIDIA's compiler keeps a
// struct in memory once it is copied, passed or returned whole, which costs tenfold. So none here ever is.
typedef struct {
    size_t base, size;
    size_t skew; // how far into an SVM block the kernel's argument points
    uint object, space, cell_shift;
    volatile __global ulong *cells; // two words for each 2^cell_shift bytes, or null
    __global uchar *flags;          // one for each byte, set once that is written; or null
    __private uchar *own_flags;     // the same for each 2^cell_shift bytes of a private array
} cldiag_region;

// The object of a pointer that came out of memory or an integer. Its base is that pointer.
#define CLDIAG_LOOSE (CLDIAG_NO_OBJECT - 1)

typedef struct {
    ulong absentee; // a work-item that sits out a vote, and above it the site where it left
    uint stamps[2]; // the last vote that one sat out, and the last that one took part in
    int slot;
} cldiag_group;

typedef struct {
    __global cldiag_report *report;
    ulong item;
    __local cldiag_group *group;
    __local char *local_scratch;
    __private char *private_scratch;
    __private uchar *stored; // the value of the write that is being followed
    cldiag_region returned; // with the pointer that a function returns

    __private cldiag_region *regions; // where loose pointers are looked up
    uint region_count, svm_count;
    __global const ulong *svm;

    uint first_item, group_size, local_phase, global_phase, votes;
    volatile __global uint *lock;
    volatile __global ulong *local_cells;
    size_t last_store;
} cldiag_context;

#define CLDIAG_CONTEXT __private cldiag_context *cldiag
#define CLDIAG_REGION __private cldiag_region *

// On a GPU, numbering the work-item costs more than a short kernel does, so it waits for a fault. A CPU's compiler
// would then have to inline every call of cldiag_record.
#define CLDIAG_NUMBERS_LATE (!CLDIAG_HAS_CELLS && !CLDIAG_ON_CPU)

CLDIAG_INLINE ulong cldiag_global_id(void)
{
    return get_global_id(0) - get_global_offset(0) +
           get_global_size(0) * (get_global_id(1) - get_global_offset(1) +
                                 (ulong)get_global_size(1) * (get_global_id(2) - get_global_offset(2)));
}

CLDIAG_APART void cldiag_record(__global cldiag_report *report, uint key, uint object, ulong item, long offset,
                                ulong size, ulong other_item, uint other_site)
{
#pragma nounroll
    for (uint i = 0; i < CLDIAG_REPORT_ENTRIES; i++) {
        volatile __global cldiag_entry *entry = &report->entries[(key * 7 / 4 + i) % CLDIAG_REPORT_ENTRIES];
        uint owner = entry->key;
        if (!owner)
            owner = atomic_cmpxchg(&entry->key, 0, key);
        if (owner && owner != key)
            continue;
        if (entry->count < INT_MAX)
            atomic_inc(&entry->count);
        if (!owner) {
            entry->object = object;
            entry->item = CLDIAG_NUMBERS_LATE ? cldiag_global_id() : item;
            entry->offset = offset;
            entry->size = size;
            entry->other_item = other_item;
            entry->other_site = other_site;
        }
        return;
    }
}

#define CLDIAG_KEY(site, kind) ((site) << CLDIAG_ENTRY_KIND_BITS | (kind))
#define CLDIAG_FAULT(site, kind, object, offset, size) \
    cldiag_record(cldiag->report, CLDIAG_KEY(site, kind), object, cldiag->item, offset, size, 0, 0)

// Regions

CLDIAG_INLINE void cldiag_set(CLDIAG_REGION region, size_t base, size_t size, uint object, uint space)
{
    region->base = base;
    region->size = size;
    region->skew = 0;
    region->object = object;
    region->space = space;
    region->cell_shift = 0;
    region->cells = 0;
    region->flags = 0;
    region->own_flags = 0;
}

CLDIAG_INLINE void cldiag_unset(CLDIAG_REGION region)
{
    cldiag_set(region, 0, 0, CLDIAG_NO_OBJECT, CLDIAG_MEMORY_GLOBAL);
}

CLDIAG_INLINE void cldiag_copy(CLDIAG_REGION to, CLDIAG_REGION from)
{
    to->base = from->base;
    to->size = from->size;
    to->skew = from->skew;
    to->object = from->object;
    to->space = from->space;
    to->cell_shift = from->cell_shift;
    to->cells = from->cells;
    to->flags = from->flags;
    to->own_flags = from->own_flags;
}

CLDIAG_INLINE CLDIAG_REGION cldiag_variable(CLDIAG_CONTEXT, CLDIAG_REGION region, size_t base, size_t size,
                                            uint object, uint space, uint cell_shift, ulong first_cell)
{
    cldiag_set(region, base, size, object, space);
    region->cell_shift = cell_shift;
    if (CLDIAG_HAS_CELLS && space == CLDIAG_MEMORY_LOCAL && cldiag->local_cells)
        region->cells = cldiag->local_cells + 2 * first_cell;
    return region;
}

CLDIAG_INLINE void cldiag_parameter(CLDIAG_CONTEXT, CLDIAG_REGION region, size_t address, uint object, uint space,
                                    uint cell_shift, ulong4 given, __global ulong *shadow, __global uchar *flags)
{
    cldiag_variable(cldiag, region, address - given.x, given.y, object, space, cell_shift, given.z - 1);
    region->skew = given.x;
    if (CLDIAG_RACES && space != CLDIAG_MEMORY_LOCAL && given.z)
        region->cells = shadow + 2 * (given.z - 1);
    if (CLDIAG_UNINITIALIZED && space != CLDIAG_MEMORY_LOCAL && flags)
        region->flags = flags + given.w;
}

// All of a space but the page of the null pointer.
CLDIAG_INLINE void cldiag_set_anywhere(CLDIAG_REGION region, uint space)
{
    size_t base = space == CLDIAG_MEMORY_GLOBAL ? 4096 : 0;
    cldiag_set(region, base, ~(size_t)0 - base, CLDIAG_NO_OBJECT, space);
}

#if CLDIAG_SEARCHES
// A loose pointer may reach into any object. Where it reaches none, it is held to the one that it points into. This
// gives the index of a region, or CLDIAG_FIRST_SVM plus that of a block, or -1.
CLDIAG_APART int cldiag_search(CLDIAG_REGION regions, uint count, __global const ulong *svm, uint svm_count,
                               uint space, size_t accessed, size_t pointer)
{
    bool is_generic = space == CLDIAG_MEMORY_GENERIC;
    for (int pass = 0; pass < 2; pass++) {
        size_t address = pass ? pointer : accessed;
        for (uint i = 0; i < count; i++)
            if (address - regions[i].base < regions[i].size &&
                (regions[i].space == space || (is_generic && regions[i].space != CLDIAG_MEMORY_CONSTANT)))
                return i;
        for (uint i = 0; (space == CLDIAG_MEMORY_GLOBAL || is_generic) && i < svm_count; i++)
            if (address - svm[2 * i] < svm[2 * i + 1])
                return CLDIAG_FIRST_SVM + i;
    }
    return -1;
}

CLDIAG_INLINE CLDIAG_REGION cldiag_resolve(CLDIAG_CONTEXT, CLDIAG_REGION region, CLDIAG_REGION given, size_t address)
{
    cldiag_copy(region, given);
    if (given->object != CLDIAG_LOOSE)
        return region;
    int found = cldiag_search(cldiag->regions, cldiag->region_count, cldiag->svm, cldiag->svm_count, given->space,
                              address, given->base);
    uint block = found - CLDIAG_FIRST_SVM;
    if (found < 0)
        cldiag_set_anywhere(region, given->space);
    else if (found < CLDIAG_FIRST_SVM)
        cldiag_copy(region, &cldiag->regions[found]);
    else
        cldiag_set(region, cldiag->svm[2 * block], cldiag->svm[2 * block + 1], found, CLDIAG_MEMORY_GLOBAL);
    return region;
}

#define CLDIAG_RESOLVE(region, given, address) \
    cldiag_region resolved;                    \
    CLDIAG_REGION region = cldiag_resolve(cldiag, &resolved, given, address)
#else
#define CLDIAG_RESOLVE(region, given, address) CLDIAG_REGION region = given
#endif

// Bounds

// `spoiled` is set where an index of this access was out of range, and so reported already.
CLDIAG_INLINE long cldiag_index(CLDIAG_CONTEXT, uint site, long index, ulong length, uint object,
                                __private bool *spoiled)
{
    if (CLDIAG_LIKELY((ulong)index < length))
        return index;
    if (!*spoiled)
        CLDIAG_FAULT(site, CLDIAG_FAULT_INDEX, object, index, length);
    *spoiled = true;
    return 0;
}

CLDIAG_APART bool cldiag_judge(__global cldiag_report *report, uint site, uint object, ulong item, size_t offset,
                               size_t region_size, size_t size, uint alignment)
{
    bool fits = offset < region_size && size <= region_size - offset;
    if (fits && !(offset & (alignment - 1)))
        return true;
    cldiag_record(report, CLDIAG_KEY(site, fits ? CLDIAG_FAULT_MISALIGNED : CLDIAG_FAULT_OUTSIDE), object, item,
                  (ptrdiff_t)offset, region_size, size, alignment);
    return false;
}

// The compiler can see how the distance from the kernel's argument is aligned, so this is one comparison. It is
// false too for an access that reaches back from an SVM argument.
CLDIAG_INLINE bool cldiag_fits(size_t address, size_t size, uint alignment, CLDIAG_REGION region)
{
    size_t distance = address - (region->base + region->skew), room = region->size - region->skew;
    size_t limit = size == alignment ? room & -size : room >= size ? room - size + 1 : 0;
    return distance < (region->skew % alignment ? 0 : limit) && distance % alignment == 0;
}

CLDIAG_INLINE bool cldiag_allows(CLDIAG_CONTEXT, uint site, size_t address, size_t size, uint alignment,
                                 CLDIAG_REGION given)
{
    CLDIAG_RESOLVE(region, given, address);
    if (CLDIAG_LIKELY(cldiag_fits(address, size, alignment, region)))
        return true;
    size_t distance = address - (region->base + region->skew);
    return cldiag_judge(cldiag->report, site, region->object, cldiag->item, distance + region->skew, region->size,
                        size, alignment);
}

CLDIAG_INLINE bool cldiag_coordinate(CLDIAG_CONTEXT, uint site, int coordinate, int extent, uint axis,
                                     CLDIAG_REGION image)
{
    if (CLDIAG_LIKELY((uint)coordinate < (uint)extent))
        return true;
    cldiag_record(cldiag->report, CLDIAG_KEY(site, CLDIAG_FAULT_COORDINATE), image->object, cldiag->item, coordinate,
                  extent, axis, 0);
    return false;
}

// A bad access goes to scratch memory. In global memory plain writes have their own, so that reads give zeros.
#define CLDIAG_GLOBAL_SCRATCH \
    ((__global char *)cldiag->report + CLDIAG_REPORT_SCRATCH_OFFSET + (writes ? CLDIAG_SCRATCH_SIZE : 0))

#define CLDIAG_DEFINE_SPACE(name, qualifier, space, widest, scratch)                                             \
    CLDIAG_INLINE size_t cldiag_address_##name(const volatile qualifier void *pointer)                           \
    {                                                                                                            \
        return (size_t)(const volatile widest void *)pointer;                                                    \
    }                                                                                                            \
    CLDIAG_INLINE qualifier char *cldiag_divert_##name(CLDIAG_CONTEXT, qualifier char *pointer, bool writes,     \
                                                       __private bool *spoiled)                                  \
    {                                                                                                            \
        if (CLDIAG_LIKELY(!*spoiled))                                                                            \
            return pointer;                                                                                      \
        *spoiled = false;                                                                                        \
        return (qualifier char *)(scratch);                                                                      \
    }                                                                                                            \
    CLDIAG_INLINE qualifier char *cldiag_check_##name(CLDIAG_CONTEXT, qualifier char *pointer, bool writes,      \
                                                      __private bool *spoiled, uint site, size_t size,           \
                                                      uint alignment, CLDIAG_REGION region)                      \
    {                                                                                                            \
        if (!*spoiled)                                                                                           \
            *spoiled = !cldiag_allows(cldiag, site, cldiag_address_##name(pointer), size, alignment, region);    \
        return cldiag_divert_##name(cldiag, pointer, writes, spoiled);                                           \
    }                                                                                                            \
    CLDIAG_INLINE qualifier char *cldiag_keep_##name(qualifier char *pointer, CLDIAG_REGION to, CLDIAG_REGION from) \
    {                                                                                                            \
        cldiag_copy(to, from);                                                                                   \
        return pointer;                                                                                          \
    }                                                                                                            \
    CLDIAG_INLINE qualifier char *cldiag_loose_##name(qualifier char *pointer, CLDIAG_REGION to)                 \
    {                                                                                                            \
        cldiag_set(to, cldiag_address_##name(pointer), 0, CLDIAG_LOOSE, space);                                  \
        if (space == CLDIAG_MEMORY_PRIVATE || !CLDIAG_SEARCHES)                                                  \
            cldiag_set_anywhere(to, space);                                                                      \
        return pointer;                                                                                          \
    }

// Where there are generic pointers, addresses are compared in their form.
#if CLDIAG_HAS_GENERIC
#define CLDIAG_WIDEST(qualifier) __generic
CLDIAG_DEFINE_SPACE(generic, __generic, CLDIAG_MEMORY_GENERIC, __generic, CLDIAG_GLOBAL_SCRATCH)
#else
#define CLDIAG_WIDEST(qualifier) qualifier
#endif
CLDIAG_DEFINE_SPACE(global, __global, CLDIAG_MEMORY_GLOBAL, CLDIAG_WIDEST(__global), CLDIAG_GLOBAL_SCRATCH)
CLDIAG_DEFINE_SPACE(local, __local, CLDIAG_MEMORY_LOCAL, CLDIAG_WIDEST(__local), cldiag->local_scratch)
CLDIAG_DEFINE_SPACE(private, __private, CLDIAG_MEMORY_PRIVATE, CLDIAG_WIDEST(__private), cldiag->private_scratch)
#if CLDIAG_CONSTANT_SCRATCH_SIZE
__constant char cldiag_constant_scratch[CLDIAG_CONSTANT_SCRATCH_SIZE] __attribute__((aligned(128))) = {0};
CLDIAG_DEFINE_SPACE(constant, __constant, CLDIAG_MEMORY_CONSTANT, __constant, cldiag_constant_scratch)
#else
CLDIAG_DEFINE_SPACE(constant, __constant, CLDIAG_MEMORY_CONSTANT, __constant, 0)
#endif
