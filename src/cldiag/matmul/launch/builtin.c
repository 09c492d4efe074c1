// The specs of the built-in kernels: their sources, build options and launches.
#include "cldiag/matmul/launch/builtin.h"

#include "cldiag/matmul/run/oclgrind.h"
#include "cldiag/session.h"

// The GPU kernel's tile of C for a work-group and for a work-item, and the teams that share the sum.
typedef struct {
    const char *name;
    int tile_m, tile_n, item_m, item_n, teams;
    double speed; // on a full device, as measured on an H100
} Tiling;

static const Tiling tilings[] = {
    {"tuned", 64, 128, 8, 8, 1, 1},         {"tuned-64x64", 64, 64, 8, 8, 2, 0.92},
    {"tuned-32x64", 32, 64, 8, 8, 4, 0.88}, {"tuned-48x64", 48, 64, 12, 8, 4, 0.81},
    {"tuned-32x32", 32, 32, 4, 8, 4, 0.69},
};
static const Tiling DOUBLE_TILING = {"tuned", 64, 64, 8, 4, 1};

enum { GPU_ITEMS = 128, GPU_STEPS = 8, GPU_LOCAL_BYTES = 17 << 10 };
enum { CPU_ROWS = 6, CPU_BAND = 192, CPU_PANEL_BYTES = 1 << 15 };

#define SET(field, ...) g_snprintf(field, sizeof(field), __VA_ARGS__)

static KernelSpec make(Arena *arena, const char *name, const char *file, const char *kernel, Element element)
{
    return (KernelSpec){
        .builtin = name,
        .name = kernel,
        .source = arena_printf(arena, "%s%s", embedded_text(embedded_kernels, "matmul_common.cl"),
                               embedded_text(embedded_kernels, file)),
        .build_options = arena_printf(arena, "-DT=%s", elements[element].name),
        .launch = {"A,B,C,M,K,N"},
        .types = {{element, element, element}, element},
        .multiple = SHAPE(1, 1, 1),
        .seed = DEFAULT_SEED,
    };
}

static bool suits_gpu_kernel(const Device *device)
{
    return device->type & CL_DEVICE_TYPE_GPU && !(device->type & CL_DEVICE_TYPE_CPU) &&
           device->max_work_group >= GPU_ITEMS && device->local_memory >= GPU_LOCAL_BYTES;
}

static KernelSpec tuned_for_gpu(Arena *arena, Element element, Tiling tiling)
{
    KernelSpec spec = make(arena, tiling.name, "matmul_gpu.cl", "tuned", element);
    spec.build_options = arena_printf(arena, "%s -DTILE_M=%d -DTILE_N=%d -DITEM_M=%d -DITEM_N=%d -DTEAMS=%d",
                                      spec.build_options, tiling.tile_m, tiling.tile_n, tiling.item_m,
                                      tiling.item_n, tiling.teams);
    SET(spec.launch.global, "ceildiv(N,%d)*%d,ceildiv(M,%d)", tiling.tile_n, GPU_ITEMS, tiling.tile_m);
    SET(spec.launch.local, "%d,1", GPU_ITEMS);
    return spec;
}

// Processors with vectors of 64 bytes have 32 registers, and the others are taken to have 16.
static KernelSpec tuned_for_cpu(Arena *arena, const Device *device, Element element)
{
    const int vector_bytes = device->float_width >= 16 ? 64 : device->float_width >= 8 ? 32 : 16;
    const int vectors = vector_bytes == 64 ? 4 : 2, width = vector_bytes / (int)elements[element].size;
    const int depth = (int)MIN(CPU_PANEL_BYTES, device->local_memory / 2) / (vectors * vector_bytes);
    KernelSpec spec = make(arena, "tuned", "matmul_cpu.cl", "tuned", element);
    spec.build_options = arena_printf(arena, "%s -DROWS=%d -DBAND=%d -DVECTORS=%d -DWIDTH=%d -DDEPTH=%d",
                                      spec.build_options, CPU_ROWS, CPU_BAND, vectors, width, MAX(depth, 1));
    SET(spec.launch.global, "ceildiv(N,%d),ceildiv(M,%d)", vectors * width, CPU_BAND);
    SET(spec.launch.local, "1,1");
    return spec;
}

// Whether the two slabs fit in local memory, for elements of four bytes.
static bool fits(const Device *device, Tiling tiling)
{
    return (cl_ulong)2 * 4 * GPU_STEPS * tiling.teams * (tiling.tile_m + 4 + tiling.tile_n) <
           device->local_memory;
}

// The work of the busiest compute unit. Starting and ending cost a quarter of a tile, and each team's share
// of adding up costs as much as 32 steps along K.
static double estimate_time(const Device *device, Tiling tiling, Shape shape)
{
    const int64_t tiles = ceil_div(shape.m, tiling.tile_m) * ceil_div(shape.n, tiling.tile_n);
    const double rounds = (double)ceil_div(tiles, MAX(device->compute_units, 1)) + 0.25;
    return rounds * tiling.tile_m * tiling.tile_n * (shape.k + 32 * tiling.teams) / tiling.speed;
}

KernelSpec builtin_tuned(Arena *arena, const Device *device, Element element, Shape shape)
{
    if (!suits_gpu_kernel(device))
        return tuned_for_cpu(arena, device, element);
    Tiling best = tilings[0];
    for (size_t i = 1; i < G_N_ELEMENTS(tilings); i++)
        if (fits(device, tilings[i]) &&
            estimate_time(device, tilings[i], shape) < estimate_time(device, best, shape))
            best = tilings[i];
    return tuned_for_gpu(arena, element, element == ELEMENT_DOUBLE ? DOUBLE_TILING : best);
}

static KernelSpec naive(Arena *arena, Element element)
{
    KernelSpec spec = make(arena, "naive", "matmul_plain.cl", "naive", element);
    spec.launch = (LaunchFlags){"A,B,C,K,N", "N,M"};
    return spec;
}

static KernelSpec tiled(Arena *arena, const Device *device, Element element)
{
    size_t side = device_is_simulator(device) ? 8 : 16;
    while (side > 1 && side * side > device->max_work_group)
        side /= 2;
    KernelSpec spec = make(arena, "tiled", "matmul_plain.cl", "tiled", element);
    const size_t bytes = side * side * elements[element].size;
    SET(spec.launch.args, "A,B,C,local(%zu),local(%zu),M,K,N", bytes, bytes);
    SET(spec.launch.global, "roundup(N,%zu),roundup(M,%zu)", side, side);
    SET(spec.launch.local, "%zu,%zu", side, side);
    return spec;
}

static KernelSpec panels(Arena *arena, Element element)
{
    KernelSpec spec = make(arena, "panels", "matmul_plain.cl", "panels", element);
    spec.launch = (LaunchFlags){"A,B,C,M,K,N,p", "1", "1", "p=ceildiv(M,16)"};
    return spec;
}

// With this many rows in a slice, each starts at an allowed origin, whatever K and N are.
static KernelSpec slices(Arena *arena, const Device *device, Element element)
{
    const size_t rows = MAX(16, device->origin_bits / 8 / elements[element].size);
    KernelSpec spec = make(arena, "slices", "matmul_plain.cl", "naive", element);
    SET(spec.launch.args, "A+s*%zu*K,B,C+s*%zu*N,K,N", rows, rows);
    SET(spec.launch.global, "N,min(%zu,M-s*%zu)", rows, rows);
    SET(spec.launch.loop, "s=ceildiv(M,%zu)", rows);
    return spec;
}

KernelSpecs builtin_specs(Arena *arena, const Device *device, Element element, const KernelSpec *base)
{
    KernelSpecs specs = {0};
    LIST_PUSH(arena, &specs, naive(arena, element));
    LIST_PUSH(arena, &specs, tiled(arena, device, element));
    LIST_PUSH(arena, &specs, panels(arena, element));
    LIST_PUSH(arena, &specs, slices(arena, device, element));
    if (!suits_gpu_kernel(device) || element == ELEMENT_DOUBLE)
        LIST_PUSH(arena, &specs, builtin_tuned(arena, device, element, SHAPE(1, 1, 1)));
    else
        for (size_t i = 0; i < G_N_ELEMENTS(tilings); i++)
            if (fits(device, tilings[i]))
                LIST_PUSH(arena, &specs, tuned_for_gpu(arena, element, tilings[i]));
    for (uint32_t i = 0; i < specs.count; i++) {
        specs.items[i].seed = base->seed;
        specs.items[i].square = base->square;
        specs.items[i].multiple = base->multiple;
        specs.items[i].only_shape = base->only_shape;
    }
    return specs;
}
