// Lists the devices in a child process, and selects among them.
#include "cldiag/device.h"

#include "api/version.h"

#include <glob.h>

enum { MAX_PLATFORMS = 64, MAX_DEVICES = 256 };

typedef struct {
    GArray *devices;
    const char *library;
} Listing;

#define PROPERTY(name, field) {name, offsetof(Device, field), sizeof((Device){0}.field)}

static const struct {
    cl_device_info name;
    size_t offset, size;
} properties[] = {
    PROPERTY(CL_DEVICE_NAME, name),
    PROPERTY(CL_DRIVER_VERSION, driver_version),
    PROPERTY(CL_DEVICE_TYPE, type),
    PROPERTY(CL_DEVICE_GLOBAL_MEM_SIZE, memory),
    PROPERTY(CL_DEVICE_MAX_MEM_ALLOC_SIZE, max_allocation),
    PROPERTY(CL_DEVICE_LOCAL_MEM_SIZE, local_memory),
    PROPERTY(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, constant_memory),
    PROPERTY(CL_DEVICE_MEM_BASE_ADDR_ALIGN, origin_bits),
    PROPERTY(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, float_width),
    PROPERTY(CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, double_width),
    PROPERTY(CL_DEVICE_MAX_WORK_GROUP_SIZE, max_work_group),
    PROPERTY(CL_DEVICE_MAX_COMPUTE_UNITS, compute_units),
};

static const struct {
    cl_device_type type;
    const char *name;
} types[] = {
    {CL_DEVICE_TYPE_GPU, "GPU"},
    {CL_DEVICE_TYPE_CPU, "CPU"},
    {CL_DEVICE_TYPE_ACCELERATOR, "accelerator"},
    {CL_DEVICE_TYPE_CUSTOM, "custom"},
};

const char *device_type_name(const Device *device)
{
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (device->type & types[i].type)
            return types[i].name;
    return "custom";
}

Quantity device_version_text(const Device *device)
{
    Quantity result;
    g_snprintf(result.text, sizeof result.text, "%d.%d", device->version / 100, device->version / 10 % 10);
    return result;
}

static cl_uint get_platforms(cl_platform_id platforms[MAX_PLATFORMS])
{
    cl_uint count = 0;
    return clGetPlatformIDs(MAX_PLATFORMS, platforms, &count) == CL_SUCCESS ? MIN(count, MAX_PLATFORMS) : 0;
}

static cl_uint get_devices(cl_platform_id platform, cl_device_id devices[MAX_DEVICES])
{
    cl_uint count = 0;
    cl_int status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, devices, &count);
    return status == CL_SUCCESS ? MIN(count, MAX_DEVICES) : 0;
}

static void describe(Device *device, cl_platform_id platform, cl_device_id id)
{
    for (size_t i = 0; i < G_N_ELEMENTS(properties); i++)
        clGetDeviceInfo(id, properties[i].name, properties[i].size, (char *)device + properties[i].offset,
                        NULL);
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof device->platform, device->platform, NULL);
    g_strstrip(device->name);

    char of_platform[1024] = "", of_device[1024] = "";
    clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof of_platform, of_platform, NULL);
    clGetDeviceInfo(id, CL_DEVICE_VERSION, sizeof of_device, of_device, NULL);
    unsigned version = MIN(version_parse(of_platform), version_parse(of_device));
    device->version = version ? (int)version : 100;
}

static GArray *describe_all(void)
{
    GArray *devices = g_array_new(false, false, sizeof(Device));
    cl_platform_id platforms[MAX_PLATFORMS];
    for (cl_uint p = 0, platform_count = get_platforms(platforms); p < platform_count; p++) {
        cl_device_id ids[MAX_DEVICES];
        for (cl_uint d = 0, count = get_devices(platforms[p], ids); d < count; d++) {
            Device device = {.platform_index = p, .device_index = d};
            describe(&device, platforms[p], ids[d]);
            g_array_append_val(devices, device);
        }
    }
    return devices;
}

// Each loader knows one of these ways to name a single driver.
static void load_only(const char *library)
{
    if (*library) {
        g_setenv("OCL_ICD_VENDORS", library, true);
        g_setenv("OCL_ICD_FILENAMES", library, true);
    }
}

static void send_devices(Child *child, void *data)
{
    const Listing *listing = data;
    child_step(child, "listing its devices");
    load_only(listing->library);
    if (opencl_failure()) {
        complain("no OpenCL library could be opened: %s", opencl_failure());
        return;
    }
    g_autoptr(GArray) devices = describe_all();
    for (guint i = 0; i < devices->len; i++)
        child_send(child, 0, &g_array_index(devices, Device, i), sizeof(Device));
}

static void add_device(const Listing *listing, Device device)
{
    device.index = listing->devices->len;
    g_strlcpy(device.library, listing->library, sizeof device.library);
    g_array_append_val(listing->devices, device);
}

static void receive_device(G_GNUC_UNUSED int tag, const void *bytes, G_GNUC_UNUSED size_t size, void *listing)
{
    add_device(listing, *(const Device *)bytes);
}

// Adds the devices of one driver, or of all for "". Where that fails it adds an entry that says so.
static bool list_driver(GArray *devices, const char *library, int timeout)
{
    Listing listing = {devices, library};
    g_autofree char *why = NULL;
    if (child_run(&(Job){send_devices, receive_device, &listing, timeout}, &why) == CHILD_FINISHED)
        return true;
    Device broken = {0};
    g_strlcpy(broken.name, *library ? library : "an OpenCL driver", sizeof broken.name);
    g_strlcpy(broken.failure, why, sizeof broken.failure);
    add_device(&listing, broken);
    return false;
}

static const char *vendors_folder(void)
{
    const char *const choices[] = {g_getenv("OCL_ICD_VENDORS"), g_getenv("OPENCL_VENDOR_PATH")};
    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++)
        if (choices[i] && *choices[i])
            return choices[i];
    return "/etc/OpenCL/vendors";
}

// The loader opens every driver at once, so one that dies takes all with it. Then each gets its own turn.
static void list_devices(GArray *devices, int timeout)
{
    if (list_driver(devices, "", timeout))
        return;
    g_autofree char *pattern = g_build_filename(vendors_folder(), "*.icd", NULL);
    glob_t files;
    if (glob(pattern, 0, NULL, &files) == 0)
        g_array_set_size(devices, 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        g_autofree char *library = NULL;
        if (g_file_get_contents(files.gl_pathv[i], &library, NULL, NULL) && *g_strstrip(library))
            list_driver(devices, library, timeout);
    }
    globfree(&files);
}

static bool matches(const Device *device, const char *which)
{
    guint64 index;
    if (g_ascii_string_to_unsigned(which, 10, 0, MAX_DEVICES, &index, NULL))
        return device->index == index;
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (g_ascii_strcasecmp(which, types[i].name) == 0)
            return device->type & types[i].type;
    return strcasestr(device->name, which) || strcasestr(device->platform, which);
}

static void keep_matches(GArray *devices, const char *which)
{
    for (guint i = devices->len; i-- > 0;) {
        const Device *device = &g_array_index(devices, Device, i);
        if (matches(device, which))
            continue;
        if (*device->failure)
            complain("%s %s", device->name, device->failure);
        g_array_remove_index(devices, i);
    }
}

GArray *devices_select(const Options *options)
{
    g_autoptr(GArray) devices = g_array_new(false, false, sizeof(Device));
    list_devices(devices, options->timeout);
    if (!devices->len) {
        complain("no OpenCL device was found. Install a driver; on Debian and Ubuntu:\n"
                 "  pocl-opencl-icd    runs on any CPU\n"
                 "  intel-opencl-icd   Intel GPUs\n"
                 "  mesa-opencl-icd    AMD GPUs, or AMD's own ROCm\n"
                 "  nvidia-opencl-icd  NVIDIA GPUs; on Ubuntu it comes with the graphics driver\n"
                 "On a board, set " OPENCL_LIBRARY_VARIABLE " to the path of its OpenCL library.");
        return NULL;
    }
    if (options->device)
        keep_matches(devices, options->device);
    if (!devices->len) {
        complain("no device matches '%s'; 'cldiag --list-devices' lists them", options->device);
        return NULL;
    }
    return g_steal_pointer(&devices);
}

Device device_named(Child *child, const char *name)
{
    g_autoptr(GArray) devices = opencl_failure() ? NULL : describe_all();
    for (guint i = 0; devices && i < devices->len; i++)
        if (g_str_equal(g_array_index(devices, Device, i).name, name))
            return g_array_index(devices, Device, i);
    child_fail(child, "no device is named '%s'", name);
}

cl_device_id device_find(Child *child, const Device *device, cl_platform_id *platform)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_device_id ids[MAX_DEVICES];
    if (*device->failure)
        child_fail(child, "%s", device->failure);
    load_only(device->library);
    if (device->platform_index >= get_platforms(platforms) ||
        device->device_index >= get_devices(platforms[device->platform_index], ids))
        child_fail(child, "the device is no longer there");
    *platform = platforms[device->platform_index];
    return ids[device->device_index];
}
