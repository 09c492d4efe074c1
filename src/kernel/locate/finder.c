#include "kernel/locate/finder.h"

#include "kernel/locate/pattern.h"

// A program runs in its own folder or in one this many levels above it, unless it runs in a build folder.
enum { MAX_LEVELS_UP = 4 };

static bool anchors_hold(const Anchors *anchors, const char *file)
{
    for (const char *const *anchor = anchors->files; *anchor; anchor++)
        if (*anchor == file)
            return true;
    return false;
}

void anchors_add(Anchors *anchors, const char *file)
{
    size_t count = g_strv_length((char **)anchors->files);
    if (count < MAX_ANCHORS && file && g_path_is_absolute(file) && !anchors_hold(anchors, file))
        anchors->files[count] = file;
}

const char *path_existing(const Finder *finder, const char *folder, const char *path, GFileTest test)
{
    const char *joined = path_in(folder, path);
    dependency_log_observe(finder->dependencies, joined);
    return g_file_test(joined, test) ? joined : NULL;
}

// As "blur.cl" is after "blur.c". So is "blur_buffer.cl", which may just as well be the one that is meant.
static bool is_named_after(const char *file, const char *host)
{
    size_t stem = strcspn(path_name(host), ".");
    return strncmp(path_name(host), path_name(file), stem) == 0 && !g_ascii_isalnum(path_name(file)[stem]);
}

unsigned finder_nearness(const Finder *finder, const Anchors *anchors, const char *file)
{
    if (anchors_hold(anchors, file))
        return UINT_MAX;
    if (!anchors->files[0])
        return 1;
    for (const char *path = file; !catalogue_has_main(finder->catalogue, path);) {
        const char *folder = path_parent(path);
        unsigned nearness = 0;
        for (const char *const *anchor = anchors->files; *anchor; anchor++)
            if (folder == path || path_is_within(*anchor, folder))
                nearness = MAX(nearness, 2 * strlen(folder) + is_named_after(file, *anchor));
        if (nearness)
            return nearness;
        path = folder;
    }
    return 0;
}

bool finder_is_named(const Finder *finder, const Anchors *anchors, const char *file)
{
    g_autofree char *end = g_strconcat(path_name(file), "\"", NULL);
    for (const char *const *anchor = anchors->files; *anchor; anchor++) {
        Slice text = source_file(finder->sources, *anchor);
        for (const char *at = text.text;
             at && (at = memmem(at, text.text + text.length - at, end, strlen(end))); at++)
            if (at > text.text && strchr("\"/\\", at[-1]))
                return true;
    }
    return false;
}

// What lies loose in the home or the temporary folder belongs to no project below it.
static bool is_common_ground(const char *folder)
{
    return strcmp(folder, g_get_home_dir()) == 0 || strcmp(folder, g_get_tmp_dir()) == 0;
}

static const char *find_from_anchors(const Finder *finder, const Anchors *anchors, const char *path,
                                     GFileTest test)
{
    if (finder->run_folder)
        return path_existing(finder, finder->run_folder, path, test);
    Anchors folders = *anchors;
    for (int level = 0; level <= MAX_LEVELS_UP; level++) {
        for (const char **folder = folders.files; *folder; folder++) {
            *folder = path_parent(*folder);
            const char *found = path_existing(finder, *folder, path, test);
            if (found && (level == 0 || !is_common_ground(*folder)))
                return found;
        }
    }
    return path_existing(finder, NULL, path, test);
}

static bool has_tail(const char *file, const char *tail)
{
    return g_str_has_suffix(file, tail) && (file + strlen(file) - strlen(tail))[-1] == '/';
}

// False where no file of these programs has the tail; `found` stays NULL where two are equally near.
static bool find_by_tail(const Finder *finder, const Anchors *anchors, const char *tail, const char **found)
{
    unsigned best = 0;
    for (uint32_t i = 0; i < finder->project->kernel_files.count; i++) {
        const char *file = finder->project->kernel_files.items[i];
        unsigned nearness = has_tail(file, tail) ? finder_nearness(finder, anchors, file) : 0;
        if (nearness && nearness >= best)
            *found = nearness > best ? file : NULL;
        best = MAX(best, nearness);
    }
    return best;
}

// What follows the last gap, as a relative path where there is one. Windows' separators count too.
static char *known_tail(const char *path)
{
    const char *gap = strrchr(path, GAP);
    return g_strdelimit(g_strdup(gap ? gap + 1 + strspn(gap + 1, "/\\") : path), "\\", '/');
}

const char *finder_find_file(const Finder *finder, const Anchors *anchors, const char *path)
{
    g_autofree char *whole = known_tail(path);
    if (!*whole)
        return NULL;
    const char *found = find_from_anchors(finder, anchors, whole, G_FILE_TEST_IS_REGULAR);
    // The build may copy or install the file, so that only the end of the path is that of the original.
    for (const char *tail = whole; !found && tail; tail = strchr(tail, '/')) {
        tail += strspn(tail, "/");
        if (*tail && find_by_tail(finder, anchors, tail, &found))
            break;
    }
    return found;
}

const char *finder_find_folder(const Finder *finder, const Anchors *anchors, const char *path)
{
    g_autofree char *tail = known_tail(path);
    return *tail ? find_from_anchors(finder, anchors, tail, G_FILE_TEST_IS_DIR) : NULL;
}
