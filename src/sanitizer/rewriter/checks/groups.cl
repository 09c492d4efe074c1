// What the work-items of a group do together.

// Barriers

// PoCL lets the first work-item decide a branch for its whole group, if that branch is all that follows a barrier or
// all that starts a path to one. The checks add many branches, so a load that cannot be moved goes before them.
// Each has its own address, or those at the start of two paths would be merged.
CLDIAG_INLINE void cldiag_pad(CLDIAG_CONTEXT, uint number)
{
    if (CLDIAG_ON_CPU)
        (void)((volatile __global char *)cldiag->report)[number % CLDIAG_REPORT_SCRATCH_OFFSET];
}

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
    cldiag_pad(cldiag, 0);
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
    cldiag->item = CLDIAG_NUMBERS_LATE ? 0 : cldiag_global_id();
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
    for (size_t i = first; i < count; i += get_local_size(0) * get_local_size(1) * get_local_size(2))
        cldiag_touch(cldiag, site, how | CLDIAG_BY_COPY, address + i * stride * size, size, region, 0);
}
