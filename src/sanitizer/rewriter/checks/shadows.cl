// Races, uninitialized memory, and values that are not finite.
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
#define CLDIAG_WITH_VALUE 16
#define CLDIAG_IN_LOCAL 32

#if CLDIAG_RACES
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
        if (CLDIAG_ON_CPU && is_local)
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
    if (is_own || (CLDIAG_ON_CPU && is_local))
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
#endif

// What an async copy stores is unlike what any other site does.
CLDIAG_INLINE ulong cldiag_hash(uint site, uint how, __private const uchar *value, uint size)
{
    uint hash = how & CLDIAG_BY_COPY ? site * 0x9e3779b1 : 0;
#pragma nounroll
    for (uint i = 0; how & CLDIAG_WITH_VALUE && i < size; i++)
        hash = (hash ^ value[i]) * 0x9e3779b1 + (hash >> 15);
    return hash >> 23;
}

// Checks and marks the shadows of one access. All sites share it: with a copy at each, a kernel takes many times
// as long to compile.
CLDIAG_APART void cldiag_shade(__global cldiag_report *report, uint site, uint how, uint object, ulong item,
                               uint phase, uint first_item, uint group_size, size_t offset, uint size,
                               size_t region_size, uint cell_shift, volatile __global ulong *cells,
                               volatile __global uchar *flags, __private const uchar *value)
{
    bool writes = how & CLDIAG_WRITES, is_local = how & CLDIAG_IN_LOCAL;
    uint step = 1 << cell_shift;
    if (CLDIAG_UNINITIALIZED && how & CLDIAG_READS && (flags || is_local)) {
        // A read of several bytes is reported only if none was written: a struct's padding never is.
        bool is_written = false;
#pragma nounroll
        for (uint i = 0; i < size && !is_written; i += flags ? 1 : step) {
            ulong write = flags ? flags[offset + i] : cells[2 * ((offset + i) >> cell_shift)];
            is_written = write && (flags || CLDIAG_ITEM(write) - first_item < group_size);
        }
        if (!is_written)
            cldiag_record(report, CLDIAG_KEY(site, CLDIAG_FAULT_UNINITIALIZED), object, item, offset, region_size, 0,
                          0);
    }
#pragma nounroll
    for (uint i = 0; writes && flags && i < size; i++)
        flags[offset + i] = 1;
    if (!cells || (!writes && !CLDIAG_RACES))
        return;

    if (how & CLDIAG_BY_COPY)
        item = first_item + ((uint)item - first_item + 1) % group_size;
    ulong word = item | (ulong)phase << CLDIAG_ITEM_BITS | (ulong)(site <= 0xfff ? site : 0) << 42 |
                 (how & CLDIAG_ATOMICALLY ? CLDIAG_IS_ATOMIC : 0);
#pragma nounroll
    for (uint i = 0; i < size; i += step) {
        volatile __global ulong *cell = &cells[2 * ((offset + i) >> cell_shift)];
#if CLDIAG_RACES
        ulong me = word | (writes ? cldiag_hash(site, how, value + i, min(step, size - i)) << CLDIAG_HASH_SHIFT : 0);
        ulong other = writes ? cldiag_visit_to_write(CLDIAG_ME, cell) : cldiag_visit_to_read(CLDIAG_ME, cell);
        if (!CLDIAG_LIKELY(!other))
            cldiag_record(report, CLDIAG_KEY(site, CLDIAG_ITEM(other) == item ? CLDIAG_NAMELESS_RACE : CLDIAG_FAULT_RACE),
                          object, item, offset + i, 0, CLDIAG_ITEM(other), CLDIAG_SITE(other));
#else
        cell[0] = word;
#endif
    }
}

// Follows an access that was checked. `value` is what a write stored, or null where that is not at hand.
CLDIAG_INLINE void cldiag_touch(CLDIAG_CONTEXT, uint site, uint how, size_t address, size_t size,
                                CLDIAG_REGION given, __private const uchar *value)
{
    CLDIAG_RESOLVE(region, given, address);
    size_t offset = address - region->base;
    if ((!region->cells && !region->flags) || offset >= region->size)
        return;
    // Any write that races with a read of this work-item's last store also races with that store.
    if (!(how & CLDIAG_WRITES) && (address == cldiag->last_store || (!region->cells && region->flags[offset])))
        return;
    if (how & CLDIAG_WRITES && !(how & (CLDIAG_ATOMICALLY | CLDIAG_BY_COPY)))
        cldiag->last_store = address;
    if (CLDIAG_RACES && value) {
        __builtin_memcpy(cldiag->stored, value, size);
        how |= CLDIAG_WITH_VALUE;
    }
    bool is_local = region->space == CLDIAG_MEMORY_LOCAL;
    cldiag_shade(cldiag->report, site, how | (is_local ? CLDIAG_IN_LOCAL : 0), region->object, cldiag->item,
                 is_local ? cldiag->local_phase : cldiag->global_phase, cldiag->first_item, cldiag->group_size,
                 offset, size, region->size, region->cell_shift, region->cells, region->flags, cldiag->stored);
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
