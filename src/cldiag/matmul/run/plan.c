// Chooses shapes that tell faults apart: each dimension varies by itself, around every likely tile size.
#include "cldiag/matmul/run/plan.h"

enum { AXIS_LENGTH = 34, RANDOM_SIDE = 70, RANDOM_COUNT = 90, LARGE = 1153 };

static const int primes[] = {2, 3, 5, 7, 11, 13, 19, 23, 29, 37};

typedef struct {
    const KernelSpec *spec;
    GArray *shapes;
    GRand *random;
} Plan;

static Plan plan_begin(const KernelSpec *spec)
{
    return (Plan){spec, g_array_new(false, false, sizeof(Shape)), g_rand_new_with_seed(spec->seed)};
}

static int compare_shapes(const void *a, const void *b)
{
    return shape_compare(*(const Shape *)a, *(const Shape *)b);
}

static GArray *plan_end(Plan *plan)
{
    g_rand_free(plan->random);
    g_array_sort(plan->shapes, compare_shapes);
    return plan->shapes;
}

static void add(Plan *plan, Shape shape)
{
    shape = spec_round_shape(plan->spec, shape);
    if (shape_in_limits(shape))
        g_array_append_val(plan->shapes, shape);
}

static int any_prime(Plan *plan)
{
    return primes[g_rand_int_range(plan->random, 0, G_N_ELEMENTS(primes))];
}

// One dimension has this size, and the others are first awkward and then whole tiles.
static void add_along_each(Plan *plan, int size)
{
    for (Dim dim = 0; dim < DIM_COUNT; dim++) {
        Shape awkward = {0}, whole = SHAPE(32, 32, 32);
        for (Dim other = 0; other < DIM_COUNT; other++)
            awkward.size[other] = any_prime(plan);
        awkward.size[dim] = whole.size[dim] = size;
        add(plan, awkward);
        add(plan, whole);
    }
}

static void add_around(Plan *plan, int size)
{
    for (int offset = -1; offset <= 1; offset++)
        add_along_each(plan, size + offset);
}

// Every way to have one, two or three blocks in each dimension.
static void add_blocks(Plan *plan, Shape block)
{
    for (int i = 0; i < 27; i++)
        add(plan, SHAPE(block.m * (1 + i % 3), block.k * (1 + i / 3 % 3), block.n * (1 + i / 9)));
}

// Every third shape has two equal sides.
static void add_random(Plan *plan)
{
    for (int i = 0; i < RANDOM_COUNT; i++) {
        Shape shape;
        for (Dim dim = 0; dim < DIM_COUNT; dim++)
            shape.size[dim] = g_rand_int_range(plan->random, 1, RANDOM_SIDE + 1);
        if (i % 3 == 0)
            shape.size[i / 3 % DIM_COUNT] = shape.size[(i / 3 + 1) % DIM_COUNT];
        add(plan, shape);
    }
}

GArray *plan_small(const KernelSpec *spec)
{
    Plan plan = plan_begin(spec);
    add_blocks(&plan, spec->multiple);
    add_blocks(&plan, SHAPE(16, 16, 16));
    for (int size = 1; size <= AXIS_LENGTH; size++) {
        add(&plan, SHAPE(size, 1, 1));
        add(&plan, SHAPE(1, size, 1));
        add(&plan, SHAPE(1, 1, size));
        add(&plan, SHAPE(size, size, size));
    }
    for (int tile = 4; tile <= 128; tile *= 2)
        add_around(&plan, tile);
    const int whole_tiles[] = {60, 64, 96, 100, 128};
    for (size_t i = 0; i < G_N_ELEMENTS(whole_tiles); i++)
        add(&plan, SHAPE(whole_tiles[i], whole_tiles[i], whole_tiles[i]));
    add_random(&plan);
    // So that a device can be compared with a simulator.
    g_autoptr(GArray) simulated = plan_for_simulator(spec);
    g_array_append_vals(plan.shapes, simulated->data, simulated->len);
    plan_end(&plan);

    // Where every failure is a slow crash or hang, these few show first what passes.
    const Shape first_shapes[] = {
        {{32, 32, 32}}, {{31, 32, 32}}, {{32, 32, 31}}, {{32, 31, 32}}, {{1, 1, 1}}};
    for (size_t i = 0; i < G_N_ELEMENTS(first_shapes); i++) {
        Shape shape = spec_round_shape(spec, first_shapes[i]);
        g_array_insert_val(plan.shapes, i, shape);
    }
    return plan.shapes;
}

// Two long sides and a short one reach large indices for little work.
static void add_rectangles(Plan *plan)
{
    for (int size = 512; size <= 1024; size *= 2)
        add_around(plan, size);
    const Shape shapes[] = {{{131, 7, 197}},  {{193, 3, 199}},     {{257, 5, 263}},    {{256, 32, 512}},
                            {{300, 32, 300}}, {{LARGE, 37, 1163}}, {{1280, 16, 1216}}, {{LARGE, 1, 1}},
                            {{2053, 19, 3}},  {{4099, 5, 17}},     {{8209, 2, 3}},     {{211, 139, 307}}};
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
        for (int turn = 0; turn < DIM_COUNT; turn++)
            add(plan,
                SHAPE(shapes[i].size[turn], shapes[i].size[(turn + 1) % 3], shapes[i].size[(turn + 2) % 3]));
}

GArray *plan_large(const KernelSpec *spec)
{
    Plan plan = plan_begin(spec);
    add_around(&plan, 256);
    add(&plan, SHAPE(200, 200, 200));
    add(&plan, SHAPE(256, 256, 256));
    if (spec->square) {
        add(&plan, SHAPE(521, 521, 521));
        add(&plan, plan_largest(spec));
    } else {
        add_rectangles(&plan);
    }
    return plan_end(&plan);
}

Shape plan_largest(const KernelSpec *spec)
{
    return spec_round_shape(spec, spec->square ? SHAPE(LARGE, LARGE, LARGE) : SHAPE(1163, LARGE, 1171));
}

// In order of what they are likely to show: an edge, a second tile along K, a second work-group, and so on.
GArray *plan_for_simulator(const KernelSpec *spec)
{
    Plan plan = plan_begin(spec);
    const Shape unit = spec->multiple;
    const Shape shapes[] = {{{1, 1, 1}},  {{2, MAX(17, unit.k + 1), 3}},
                            {{3, 35, 2}}, {{MAX(17, unit.m + 1), 3, MAX(19, unit.n + 1)}},
                            {{4, 8, 4}},  {{16, 16, 16}},
                            {{35, 2, 1}}, {{1, 2, 35}},
                            {{2, 67, 1}}, {{67, 1, 2}},
                            {{2, 1, 67}}, {{1, 131, 2}}};
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
        add(&plan, shapes[i]);
    g_rand_free(plan.random);
    return plan.shapes;
}
