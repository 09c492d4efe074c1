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
