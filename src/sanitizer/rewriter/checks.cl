// What a rewritten kernel calls. It stands before the user's code, so every name at file scope has a prefix.
// The rewriter defines the constants in capitals that are not defined here, and sanitizer/plan.h describes the
// layouts that the host shares.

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

CLDIAG_APART void cldiag_record(__global cldiag_report *report, uint key, uint object, ulong item, long offset,
                                ulong size, ulong other_item, uint other_site)
{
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
            entry->item = item;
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

CLDIAG_INLINE bool cldiag_allows(CLDIAG_CONTEXT, uint site, size_t address, size_t size, uint alignment,
                                 CLDIAG_REGION given)
{
    CLDIAG_RESOLVE(region, given, address);
    // The compiler can see how the distance from the argument is aligned, so the first test is one comparison.
    size_t distance = address - (region->base + region->skew), offset = distance + region->skew;
    size_t limit = region->size >= size ? region->size - size + 1 : 0;
    if (CLDIAG_LIKELY(offset < (region->skew % alignment ? 0 : limit) && distance % alignment == 0))
        return true;
    if (alignment > 1 && region->skew % alignment && offset < limit && offset % alignment == 0)
        return true;
    cldiag_record(cldiag->report, CLDIAG_KEY(site, offset < limit ? CLDIAG_FAULT_MISALIGNED : CLDIAG_FAULT_OUTSIDE),
                  region->object, cldiag->item, (ptrdiff_t)offset, region->size, size, alignment);
    return false;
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

// Races and uninitialized memory
//
// A cell has a word for the last write and one for a read. From the low end, a word holds the work-item, the
// number of barriers before the access, and the site. Above those a write has a hash of its value, and a read
// tells whether there were other readers, and how far from its own site the second one's lies.

#define CLDIAG_LAST_PHASE 0x3fff
#define CLDIAG_ITEM(word) ((uint)(word) & ((1 << CLDIAG_ITEM_BITS) - 1))
#define CLDIAG_PHASE(word) ((uint)((word) >> CLDIAG_ITEM_BITS) & CLDIAG_LAST_PHASE)
#define CLDIAG_SITE(word) ((uint)((word) >> 42) & 0xfff)
#define CLDIAG_IS_ATOMIC ((ulong)1 << 54)
#define CLDIAG_HASH_SHIFT 55
#define CLDIAG_OTHER_ITEMS ((ulong)1 << 54)
#define CLDIAG_OTHER_GROUPS ((ulong)1 << 55)
#define CLDIAG_DISTANCE_SHIFT 56

// How memory is touched.
#define CLDIAG_READS 1
#define CLDIAG_WRITES 2
#define CLDIAG_ATOMICALLY 4
#define CLDIAG_BY_COPY 8 // as if by another work-item, so that this one's own accesses collide with it

#if CLDIAG_RACES
// The work-items of a group take turns on one processor, where the host says so.
#ifndef CLDIAG_GROUPS_ARE_SERIAL
#define CLDIAG_GROUPS_ARE_SERIAL 0
#endif

// An access, and the group that makes it.
#define CLDIAG_VISITOR ulong me, uint first_item, uint group_size, bool is_local
#define CLDIAG_ME me, first_item, group_size, is_local

CLDIAG_INLINE bool cldiag_in_group(CLDIAG_VISITOR, ulong word)
{
    return word && CLDIAG_ITEM(word) - first_item < group_size;
}

CLDIAG_INLINE bool cldiag_in_phase(CLDIAG_VISITOR, ulong word)
{
    return cldiag_in_group(CLDIAG_ME, word) && CLDIAG_PHASE(word) == CLDIAG_PHASE(me) &&
           CLDIAG_PHASE(word) != CLDIAG_LAST_PHASE;
}

// What another group left in a slot of local cells is stale.
CLDIAG_INLINE bool cldiag_is_unordered(CLDIAG_VISITOR, ulong word)
{
    if (cldiag_in_group(CLDIAG_ME, word))
        return CLDIAG_WITHIN_GROUPS && cldiag_in_phase(CLDIAG_ME, word) && CLDIAG_ITEM(word) != CLDIAG_ITEM(me);
    return CLDIAG_BETWEEN_GROUPS && word && !is_local;
}

CLDIAG_INLINE ulong cldiag_with_reader(CLDIAG_VISITOR, ulong read)
{
    bool is_ours = cldiag_in_group(CLDIAG_ME, read);
    if (!read || (is_local && !is_ours))
        return me;
    if (read & CLDIAG_OTHER_GROUPS)
        return read;
    if (is_ours && CLDIAG_PHASE(read) != CLDIAG_PHASE(me))
        return me;
    if (is_ours && (CLDIAG_ITEM(read) == CLDIAG_ITEM(me) || read & CLDIAG_OTHER_ITEMS))
        return read;
    long distance = clamp((int)CLDIAG_SITE(me) - (int)CLDIAG_SITE(read), -128, 127);
    return (read << 8 >> 8) | (ulong)distance << CLDIAG_DISTANCE_SHIFT |
           (is_ours ? CLDIAG_OTHER_ITEMS : CLDIAG_OTHER_GROUPS);
}

// These give the word of an access that this one races with, or 0. Each marks its own word before it looks at
// the other, so that of two at the same moment, one sees the other.
CLDIAG_INLINE ulong cldiag_visit_to_read(CLDIAG_VISITOR, volatile __global ulong *cell)
{
    bool is_atomic = me & CLDIAG_IS_ATOMIC;
    ulong read = cell[1];
    for (int tries = 0; !is_atomic && tries < 3; tries++) {
        ulong before = read, wanted = cldiag_with_reader(CLDIAG_ME, read);
        if (wanted == read)
            break;
        if (CLDIAG_GROUPS_ARE_SERIAL && is_local)
            cell[1] = wanted;
        else
            read = atom_cmpxchg(&cell[1], read, wanted);
        if (read == before)
            break;
    }
    ulong write = cell[0];
    return cldiag_is_unordered(CLDIAG_ME, write) && !(write & me & CLDIAG_IS_ATOMIC) ? write : 0;
}

CLDIAG_INLINE ulong cldiag_visit_to_write(CLDIAG_VISITOR, volatile __global ulong *cell)
{
    ulong write = cell[0];
    // An atomic would hide the plain write before it from other atomics, so that write takes the read's word.
    if (me & ~write & CLDIAG_IS_ATOMIC && cldiag_in_group(CLDIAG_ME, write))
        cell[1] = write << 10 >> 10;
    bool is_own = cldiag_in_phase(CLDIAG_ME, write) && CLDIAG_ITEM(write) == CLDIAG_ITEM(me);
    if (is_own || (CLDIAG_GROUPS_ARE_SERIAL && is_local))
        cell[0] = me;
    else if (!(write & me & CLDIAG_IS_ATOMIC) || !cldiag_is_unordered(CLDIAG_ME, write))
        write = atom_xchg(&cell[0], me);
    // Two atomics are no race, nor are two stores of one value.
    if (cldiag_is_unordered(CLDIAG_ME, write) && !(write & me & CLDIAG_IS_ATOMIC))
        return write >> 54 == me >> 54 ? 0 : write;

    ulong read = cell[1];
    if (cldiag_is_unordered(CLDIAG_ME, read))
        return read << 10 >> 10;
    if (!(CLDIAG_BETWEEN_GROUPS && read & CLDIAG_OTHER_GROUPS) &&
        !(CLDIAG_WITHIN_GROUPS && read & CLDIAG_OTHER_ITEMS && cldiag_in_phase(CLDIAG_ME, read)))
        return 0;
    // The other reader has no name. That is told by giving this work-item's own.
    long distance = (long)read >> CLDIAG_DISTANCE_SHIFT;
    ulong site = distance > -128 && distance < 127 ? CLDIAG_SITE(read) + distance : 0;
    return CLDIAG_ITEM(me) | (ulong)1 << CLDIAG_ITEM_BITS | site << 42;
}

CLDIAG_APART void cldiag_record_race(__global cldiag_report *report, uint site, uint object, ulong word,
                                     size_t offset, ulong other)
{
    uint kind = CLDIAG_ITEM(other) == CLDIAG_ITEM(word) ? CLDIAG_NAMELESS_RACE : CLDIAG_FAULT_RACE;
    cldiag_record(report, CLDIAG_KEY(site, kind), object, CLDIAG_ITEM(word), offset, 0, CLDIAG_ITEM(other),
                  CLDIAG_SITE(other));
}

CLDIAG_APART ulong cldiag_visit(CLDIAG_VISITOR, volatile __global ulong *cell, bool writes)
{
    return writes ? cldiag_visit_to_write(CLDIAG_ME, cell) : cldiag_visit_to_read(CLDIAG_ME, cell);
}
#endif

CLDIAG_INLINE ulong cldiag_hash(__private const uchar *value, size_t begin, size_t end)
{
    uint hash = 0;
    for (size_t i = begin; value && i < end; i++)
        hash = (hash ^ value[i]) * 0x9e3779b1 + (hash >> 15);
    return hash >> 23;
}

// A read of several bytes is reported only if none was written: a struct's padding never is.
CLDIAG_INLINE bool cldiag_is_written(CLDIAG_CONTEXT, CLDIAG_REGION region, size_t offset, size_t size)
{
    if (region->flags) {
        if (CLDIAG_LIKELY(region->flags[offset]))
            return true;
#pragma nounroll
        for (size_t i = 0; i < size; i++)
            if (((volatile __global uchar *)region->flags)[offset + i])
                return true;
        return false;
    }
    if (!region->cells || region->space != CLDIAG_MEMORY_LOCAL)
        return true;
#pragma nounroll
    for (size_t i = 0; i < size; i += 1 << region->cell_shift) {
        ulong write = region->cells[2 * ((offset + i) >> region->cell_shift)];
        if (write && CLDIAG_ITEM(write) - cldiag->first_item < cldiag->group_size)
            return true;
    }
    return false;
}

// Follows an access that was checked. `value` is what a write stored, or null where that is not at hand.
CLDIAG_INLINE void cldiag_touch(CLDIAG_CONTEXT, uint site, uint how, size_t address, size_t size,
                                CLDIAG_REGION given, __private const uchar *value)
{
    CLDIAG_RESOLVE(region, given, address);
    size_t offset = address - region->base;
    if ((!region->cells && !region->flags) || offset >= region->size)
        return;
    if (CLDIAG_UNINITIALIZED && how & CLDIAG_READS && !cldiag_is_written(cldiag, region, offset, size))
        CLDIAG_FAULT(site, CLDIAG_FAULT_UNINITIALIZED, region->object, offset, region->size);
    for (size_t i = 0; how & CLDIAG_WRITES && region->flags && i < size; i++)
        region->flags[offset + i] = 1;

    // Any write that races with a read of this work-item's last store also races with that store.
    bool writes = how & CLDIAG_WRITES, is_local = region->space == CLDIAG_MEMORY_LOCAL;
    if (!region->cells || (!writes && (!CLDIAG_RACES || address == cldiag->last_store)))
        return;
    if (writes && !(how & (CLDIAG_ATOMICALLY | CLDIAG_BY_COPY)))
        cldiag->last_store = address;
    ulong item = cldiag->item;
    if (how & CLDIAG_BY_COPY)
        item = cldiag->first_item + (item - cldiag->first_item + 1) % cldiag->group_size;
    ulong word = item | (ulong)(is_local ? cldiag->local_phase : cldiag->global_phase) << CLDIAG_ITEM_BITS |
                 (ulong)(site <= 0xfff ? site : 0) << 42 | (how & CLDIAG_ATOMICALLY ? CLDIAG_IS_ATOMIC : 0);
    size_t step = 1 << region->cell_shift;
#pragma nounroll
    for (size_t i = 0; i < size; i += step) {
        volatile __global ulong *cell = &region->cells[2 * ((offset + i) >> region->cell_shift)];
#if CLDIAG_RACES
        ulong hash = writes ? cldiag_hash(value, i, min(i + step, size)) << CLDIAG_HASH_SHIFT : 0;
        ulong other = cldiag_visit(word | hash, cldiag->first_item, cldiag->group_size, is_local, cell, writes);
        if (!CLDIAG_LIKELY(!other))
            cldiag_record_race(cldiag->report, site, region->object, word, offset + i, other);
#else
        cell[0] = word;
#endif
    }
}

CLDIAG_INLINE CLDIAG_REGION cldiag_with_flags(CLDIAG_REGION region, __private uchar *flags)
{
    region->own_flags = CLDIAG_FOLLOWS_PRIVATE ? flags : 0;
    return region;
}

CLDIAG_INLINE void cldiag_clear_flags(__private uchar *flags, size_t count)
{
    for (size_t i = 0; i < count; i++)
        flags[i] = 0;
}

CLDIAG_INLINE void cldiag_touch_private(CLDIAG_CONTEXT, uint site, uint how, size_t address, size_t size,
                                        CLDIAG_REGION region)
{
    size_t offset = address - region->base;
    if (!CLDIAG_FOLLOWS_PRIVATE || !region->own_flags || offset >= region->size)
        return;
    bool is_written = false;
    for (size_t i = 0; i < size; i += 1 << region->cell_shift) {
        is_written |= region->own_flags[(offset + i) >> region->cell_shift];
        if (how & CLDIAG_WRITES)
            region->own_flags[(offset + i) >> region->cell_shift] = 1;
    }
    if (how & CLDIAG_READS && !is_written)
        CLDIAG_FAULT(site, CLDIAG_FAULT_UNINITIALIZED, region->object, offset, region->size);
}

// The bits are tested, since -cl-finite-math-only lets the compiler answer isfinite() unseen.
CLDIAG_INLINE void cldiag_check_finite(CLDIAG_CONTEXT, uint site, size_t address, CLDIAG_REGION given,
                                       __private const uchar *value, uint count, uint size)
{
    CLDIAG_RESOLVE(region, given, address);
    if (region->space != CLDIAG_MEMORY_GLOBAL || address - region->base >= region->size)
        return;
    for (uint i = 0; i < count; i++) {
        ulong bits = size == 8   ? ((__private const ulong *)value)[i] << 1
                     : size == 4 ? (ulong)((__private const uint *)value)[i] << 33
                                 : (ulong)((__private const ushort *)value)[i] << 49;
        ulong infinity = ~(ulong)0 << (size == 8 ? 53 : size == 4 ? 56 : 59);
        if (bits >= infinity) {
            cldiag_record(cldiag->report, CLDIAG_KEY(site, CLDIAG_FAULT_NOT_FINITE), region->object, cldiag->item,
                          address - region->base + i * size, region->size, bits > infinity, 0);
            return;
        }
    }
}

// Barriers

CLDIAG_INLINE cl_mem_fence_flags cldiag_fence(CLDIAG_CONTEXT, cl_mem_fence_flags flags)
{
    cldiag->local_phase += flags & CLK_LOCAL_MEM_FENCE && cldiag->local_phase < CLDIAG_LAST_PHASE;
    cldiag->global_phase += flags & CLK_GLOBAL_MEM_FENCE && cldiag->global_phase < CLDIAG_LAST_PHASE;
    cldiag->last_store = ~(size_t)0;
    return flags;
}

// Whether any work-item of the group is active. `left_at` is 0 for one that is.
CLDIAG_INLINE bool cldiag_vote(CLDIAG_CONTEXT, uint left_at, __private ulong *absentee)
{
    volatile __local cldiag_group *group = cldiag->group;
    group->stamps[!left_at] = ++cldiag->votes;
    if (left_at)
        group->absentee = (ulong)left_at << 32 | (uint)cldiag->item;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    bool is_any_active = group->stamps[1] == cldiag->votes;
    *absentee = group->stamps[0] == cldiag->votes ? group->absentee : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    return is_any_active;
}

CLDIAG_INLINE bool cldiag_any(CLDIAG_CONTEXT, uint left_at)
{
    ulong absentee;
    return cldiag_vote(cldiag, left_at, &absentee);
}

#define CLDIAG_NONE 0
#define CLDIAG_SOME 1
#define CLDIAG_ALL 2

// How many of the group reach this site.
CLDIAG_INLINE int cldiag_meet(CLDIAG_CONTEXT, uint site, uint left_at)
{
    ulong absentee;
    bool is_any_active = cldiag_vote(cldiag, left_at, &absentee);
    if (absentee && !left_at)
        cldiag_record(cldiag->report, CLDIAG_KEY(site, CLDIAG_FAULT_DIVERGENCE), CLDIAG_NO_OBJECT, cldiag->item, 0,
                      0, (uint)absentee, absentee >> 32);
    return !is_any_active ? CLDIAG_NONE : absentee ? CLDIAG_SOME : CLDIAG_ALL;
}

// A kernel's start and end

#if __OPENCL_C_VERSION__ >= 200
#define CLDIAG_FULL_SIZE get_enqueued_local_size
#else
#define CLDIAG_FULL_SIZE get_local_size
#endif

CLDIAG_INLINE uint cldiag_local_id(void)
{
    return get_local_id(0) + CLDIAG_FULL_SIZE(0) * (get_local_id(1) + CLDIAG_FULL_SIZE(1) * get_local_id(2));
}

// A slot's lock counts the work-items that still use it.
CLDIAG_APART int cldiag_take_slot(volatile __global uint *locks, uint count, uint group, uint users)
{
    for (uint i = 0; i < count; i++)
        if (atomic_cmpxchg(&locks[(group + i) % count], 0, users) == 0)
            return (group + i) % count;
    return -1;
}

CLDIAG_INLINE void cldiag_enter(CLDIAG_CONTEXT, bool meets, __global ulong *shadow, ulong4 launch)
{
    cldiag->svm_count = launch.w;
#if !CLDIAG_HAS_CELLS
    cldiag->item = get_global_id(0) - get_global_offset(0) +
                   get_global_size(0) * (get_global_id(1) - get_global_offset(1) +
                                         (ulong)get_global_size(1) * (get_global_id(2) - get_global_offset(2)));
#else
    ulong group = get_group_id(0) + get_num_groups(0) * (get_group_id(1) + (ulong)get_num_groups(1) * get_group_id(2));
    cldiag->group_size = CLDIAG_FULL_SIZE(0) * CLDIAG_FULL_SIZE(1) * CLDIAG_FULL_SIZE(2);
    cldiag->first_item = group * cldiag->group_size;
    cldiag->item = group * cldiag->group_size + cldiag_local_id();
    cldiag->local_phase = cldiag->global_phase = 1;
    cldiag->last_store = ~(size_t)0;
    if (cldiag->item == 0)
        for (uint i = 0; i < 3; i++)
            cldiag->report->local_size[i] = CLDIAG_FULL_SIZE(i);
    if (!meets)
        return;
    volatile __global uint *locks = (volatile __global uint *)shadow;
    if (cldiag->item == cldiag->first_item) {
        uint users = get_local_size(0) * get_local_size(1) * get_local_size(2);
        cldiag->group->slot = cldiag_take_slot(locks, launch.x, group, users);
        cldiag->group->stamps[0] = cldiag->group->stamps[1] = 0;
        if (launch.x && cldiag->group->slot < 0)
            CLDIAG_FAULT(0, CLDIAG_LIMIT_GROUPS, CLDIAG_NO_OBJECT, 0, 0);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    int slot = cldiag->group->slot;
    if (slot >= 0) {
        cldiag->lock = locks + slot;
        cldiag->local_cells = shadow + 2 * (launch.z + slot * launch.y);
    }
#endif
}

CLDIAG_INLINE void cldiag_leave(CLDIAG_CONTEXT)
{
    if (CLDIAG_RACES && max(cldiag->local_phase, cldiag->global_phase) == CLDIAG_LAST_PHASE)
        CLDIAG_FAULT(0, CLDIAG_LIMIT_BARRIERS, CLDIAG_NO_OBJECT, 0, 0);
    if (CLDIAG_HAS_CELLS && cldiag->lock) {
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        atomic_dec(cldiag->lock);
    }
}

// Async copies. The group's work-items share out the elements.

CLDIAG_INLINE bool cldiag_allows_copy(CLDIAG_CONTEXT, uint site, size_t address, size_t count, size_t size,
                                      size_t stride, CLDIAG_REGION region)
{
    return !count || cldiag_allows(cldiag, site, address, ((count - 1) * stride + 1) * size, 1, region);
}

CLDIAG_INLINE void cldiag_touch_copy(CLDIAG_CONTEXT, uint site, uint how, size_t address, size_t count, size_t size,
                                     size_t stride, CLDIAG_REGION region)
{
    size_t first = get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2));
    uint value[32] = {0};
    value[0] = site; // unlike what any other site stores
    for (size_t i = first; i < count; i += get_local_size(0) * get_local_size(1) * get_local_size(2))
        cldiag_touch(cldiag, site, how | CLDIAG_BY_COPY, address + i * stride * size, size, region,
                     (__private const uchar *)value);
}
