// The tuned product for GPUs. A work-group computes a TILE_M x TILE_N tile of C, and each work-item keeps
// ITEM_M x ITEM_N of it in registers. Slabs of A and B, DEPTH deep, pass through two local buffers, so that
// the next slab is fetched while this one is multiplied. A small tile has too little work for a group, so
// the group splits into TEAMS teams, which each take STEPS of a slab's depth and add up their sums at the end.
//
// The four elements of a quad lie a quarter of the tile apart in global memory. Neighbouring work-items
// then load and store neighbouring elements, and no row has to be aligned.
typedef JOIN(T, 4) Quad;

#define STEPS 8
#define DEPTH (STEPS * TEAMS)
#define QUADS_M (TILE_M / 4)
#define QUADS_N (TILE_N / 4)
#define ITEMS_DOWN (TILE_M / ITEM_M)
#define ITEMS_ACROSS (TILE_N / ITEM_N)
#define TEAM_SIZE (ITEMS_DOWN * ITEMS_ACROSS)
#define ITEMS (TEAM_SIZE * TEAMS)
#define LANES (ITEMS_ACROSS < 8 ? ITEMS_ACROSS : 8)
// The quads of each slab that one work-item fetches.
#define A_QUADS (QUADS_M * DEPTH / ITEMS)
#define B_QUADS (QUADS_N * DEPTH / ITEMS)

typedef struct {
    Quad a[DEPTH][QUADS_M + 1]; // transposed, and padded against bank conflicts
    Quad b[DEPTH][QUADS_N];
} Slab;

typedef union {
    Slab slabs[2];
    Quad sums[TEAMS][TEAMS][TEAM_SIZE];
} Shared;

// Where a work-item's quad number `q` lies in the slabs of A and B.
#define SLOT(q) ((uint)get_local_id(0) % ITEMS + (q) * ITEMS)
#define A_ROW(q) (int)(SLOT(q) / 8 % QUADS_M)
#define A_DEPTH(q) (int)(SLOT(q) % 8 + SLOT(q) / (8 * QUADS_M) * 8)
#define B_COLUMN(q) (int)(SLOT(q) % QUADS_N)
#define B_DEPTH(q) (int)(SLOT(q) / QUADS_N)

// A work-item's share of the next slab, and where it comes from.
typedef struct {
    uint in_a[A_QUADS][4];
    global const T *in_b[B_QUADS];
    T a[A_QUADS][4], b[B_QUADS][4];
} Fetch;

// Fetches the last slab, which alone can be partial. Rows past the edge repeat others, and are never stored.
INLINE void fetch_last(Fetch *next, global const T *A, global const T *B, int rows, int columns, int K, int N,
                       int last)
{
    UNROLLED (int q = 0; q < A_QUADS; q++)
        UNROLLED (int e = 0; e < 4; e++) {
            const int row = min(A_ROW(q) + e * QUADS_M, rows - 1);
            next->in_a[q][e] = row * (uint)K + A_DEPTH(q);
            next->a[q][e] = last + A_DEPTH(q) < K ? A[(size_t)row * K + A_DEPTH(q) + last] : 0;
        }
    UNROLLED (int q = 0; q < B_QUADS; q++) {
        next->in_b[q] = B + (size_t)B_DEPTH(q) * N + B_COLUMN(q);
        UNROLLED (int e = 0; e < 4; e++)
            next->b[q][e] = last + B_DEPTH(q) < K && B_COLUMN(q) + e * QUADS_N < columns
                                ? next->in_b[q][(size_t)last * N + e * QUADS_N]
                                : 0;
    }
}

// Fetches the whole slab that starts at `base`, the one after that of the last call.
INLINE void fetch(Fetch *next, global const T *A, int columns, int N, int base)
{
    UNROLLED (int q = 0; q < A_QUADS; q++)
        UNROLLED (int e = 0; e < 4; e++)
            next->a[q][e] = A[next->in_a[q][e] + base];
    UNROLLED (int q = 0; q < B_QUADS; q++) {
        UNROLLED (int e = 0; e < 4; e++)
            if (B_COLUMN(q) + e * QUADS_N < columns)
                next->b[q][e] = next->in_b[q][e * QUADS_N];
        next->in_b[q] += (size_t)DEPTH * N;
    }
}

INLINE Quad quad_of(const T *parts)
{
    return (Quad)(parts[0], parts[1], parts[2], parts[3]);
}

INLINE void fill(local Slab *slab, const Fetch *next)
{
    UNROLLED (int q = 0; q < A_QUADS; q++)
        slab->a[A_DEPTH(q)][A_ROW(q)] = quad_of(next->a[q]);
    UNROLLED (int q = 0; q < B_QUADS; q++)
        slab->b[B_DEPTH(q)][B_COLUMN(q)] = quad_of(next->b[q]);
}

INLINE void take(local const Slab *slab, int k, int down, int across, Quad *a, Quad *b)
{
    UNROLLED (int i = 0; i < ITEM_M / 4; i++)
        a[i] = slab->a[k][down + i * ITEMS_DOWN];
    UNROLLED (int j = 0; j < ITEM_N / 4; j++)
        b[j] = slab->b[k][across + j * ITEMS_ACROSS];
}

// Odd rows run backwards, so that each product shares an operand with the one before it.
INLINE void accumulate(Quad sum[ITEM_M][ITEM_N / 4], const Quad *a, const Quad *b)
{
    UNROLLED (int i = 0; i < ITEM_M; i++) {
        const Quad four = a[i / 4];
        const T left = i % 4 == 0 ? four.x : i % 4 == 1 ? four.y : i % 4 == 2 ? four.z : four.w;
        UNROLLED (int j = 0; j < ITEM_N / 4; j++)
            if (i % 2)
                sum[i][ITEM_N / 4 - 1 - j].wzyx += left * b[ITEM_N / 4 - 1 - j].wzyx;
            else
                sum[i][j] += left * b[j];
    }
}

// The teams exchange their TEAMS quads from `first` on, and each gets the total of one.
INLINE Quad add_up(local Shared *shared, Quad sum[ITEM_M][ITEM_N / 4], int first, uint team, uint member)
{
    if (TEAMS == 1)
        return sum[first / (ITEM_N / 4)][first % (ITEM_N / 4)];
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED (int t = 0; t < TEAMS; t++)
        shared->sums[t][team][member] = sum[(first + t) / (ITEM_N / 4)][(first + t) % (ITEM_N / 4)];
    barrier(CLK_LOCAL_MEM_FENCE);
    Quad total = shared->sums[team][0][member];
    UNROLLED (int t = 1; t < TEAMS; t++)
        total += shared->sums[team][t][member];
    return total;
}

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1)))
void tuned(global const T *restrict A, global const T *restrict B, global T *restrict C, int M, int K, int N)
{
    local Shared shared;
    const int top = get_group_id(1) * TILE_M, left = get_group_id(0) * TILE_N;
    const int rows = M - top, columns = N - left;
    A += (size_t)top * K;
    B += left;
    C += (size_t)top * N + left;
    // Neighbouring work-items form patches LANES wide, which share most of what they read.
    const uint team = SLOT(0) / TEAM_SIZE, member = SLOT(0) % TEAM_SIZE;
    const int across = member % LANES + member / (LANES * ITEMS_DOWN) * LANES, down = member / LANES % ITEMS_DOWN;

    // The last slab goes first, so that the loop needs no guard along K.
    const int last = (K - 1) / DEPTH * DEPTH;
    Fetch next;
    fetch_last(&next, A, B, rows, columns, K, N, last);
    fill(shared.slabs, &next);
    if (last)
        fetch(&next, A, columns, N, 0);
    barrier(CLK_LOCAL_MEM_FENCE);

    Quad sum[ITEM_M][ITEM_N / 4], a[2][ITEM_M / 4], b[2][ITEM_N / 4];
    UNROLLED (int i = 0; i < ITEM_M; i++)
        UNROLLED (int j = 0; j < ITEM_N / 4; j++)
            sum[i][j] = 0;
    take(shared.slabs, team * STEPS, down, across, a[0], b[0]);
    int current = 0;
    for (int base = 0; base <= last; base += DEPTH)
        UNROLLED (int k = 0; k < STEPS; k++) {
            if (k == STEPS - 1) {
                current ^= 1;
                fill(shared.slabs + current, &next);
                barrier(CLK_LOCAL_MEM_FENCE);
                // At the top of the loop, NVIDIA's compiler would put these loads after the arithmetic.
                if (base + DEPTH < last)
                    fetch(&next, A, columns, N, base + DEPTH);
            }
            take(shared.slabs + current, team * STEPS + (k + 1) % STEPS, down, across, a[(k + 1) % 2], b[(k + 1) % 2]);
            accumulate(sum, a[k % 2], b[k % 2]);
        }

    UNROLLED (int first = 0; first < ITEM_M * ITEM_N / 4; first += TEAMS) {
        const Quad total = add_up(&shared, sum, first, team, member);
        const int i = (first + team) / (ITEM_N / 4), j = (first + team) % (ITEM_N / 4);
        const int y = down + i / 4 * ITEMS_DOWN + i % 4 * QUADS_M, x = across + j * ITEMS_ACROSS;
        const T parts[4] = {total.x, total.y, total.z, total.w};
        UNROLLED (int e = 0; e < 4; e++)
            if (y < rows && x + e * QUADS_N < columns)
                C[(size_t)y * N + x + e * QUADS_N] = parts[e];
    }
}
