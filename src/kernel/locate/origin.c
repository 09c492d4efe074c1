// A source may have been put together from several files, quoted line by line, or stringified. So texts are
// compared without their spaces, comments and quoting, and each stretch of the source goes to the file that
// has most of it.
#include "kernel/locate/origin.h"

#include <xxhash.h>

enum {
    GRAM = 16,             // files are indexed by pieces of this length
    SHORTEST_STRETCH = 32, // unless the whole source is shorter
    MAX_TRIES = 64,        // of one piece's places
    MAX_DEPTH = 3,
    MAX_ENTRIES = 20000, // looked at in a run
    MAX_FILE_SIZE = 1 << 22,
};

// What is left of a text, and where each byte of that was.
typedef struct {
    const char *file;
    char *bytes;
    uint32_t *offsets, length;
    uint32_t rank; // the files that were indexed first are the nearest
} Essence;

typedef struct Occurrence {
    const Essence *essence;
    uint32_t position;
    struct Occurrence *next;
} Occurrence;

struct OriginIndex {
    Arena arena;
    GHashTable *occurrences; // by a piece's hash
    GHashTable *seen;        // files and folders
    unsigned entries;
};

typedef struct {
    uint32_t begin, end, position; // in the source's essence, and in the file's
    const Essence *file;
} Stretch;

struct SourceOrigin {
    Essence source;
    LIST(Stretch) stretches;
};

OriginIndex *origin_index_new(void)
{
    OriginIndex *index = g_new0(OriginIndex, 1);
    index->occurrences = g_hash_table_new(NULL, NULL);
    index->seen = g_hash_table_new(NULL, NULL);
    return index;
}

void origin_index_free(OriginIndex *index)
{
    g_hash_table_unref(index->occurrences);
    g_hash_table_unref(index->seen);
    arena_clear(&index->arena);
    g_free(index);
}

static Essence essence_of(Arena *arena, const char *file, Slice text)
{
    Essence essence = {file, arena_alloc(arena, text.length + 1),
                       ARENA_ARRAY(arena, uint32_t, text.length + 1)};
    for (const char *at = text.text, *end = at + text.length; at < end; at++) {
        char next = at + 1 < end ? at[1] : 0;
        if (*at == '/' && (next == '/' || next == '*')) {
            const char *closing = next == '/' ? "\n" : "*/";
            at = memmem(at + 2, end - at - 2, closing, strlen(closing));
            at = at ? at + strlen(closing) - 1 : end - 1;
        } else if (*at == '\\') {
            at += next == 'n' || next == 't' || next == 'r';
        } else if (g_ascii_isgraph(*at) && *at != '"') {
            essence.offsets[essence.length] = at - text.text;
            essence.bytes[essence.length++] = *at;
        }
    }
    return essence;
}

static void *gram_key(const Essence *essence, uint32_t position)
{
    return (void *)(uintptr_t)XXH3_64bits(essence->bytes + position, GRAM);
}

static void index_file(OriginIndex *index, const Finder *finder, const char *file)
{
    Slice text =
        g_hash_table_add(index->seen, (void *)file) ? source_file(finder->sources, file) : (Slice){0};
    if (text.length < GRAM || text.length > MAX_FILE_SIZE)
        return;
    Essence *essence = ARENA_NEW(&index->arena, Essence);
    *essence = essence_of(&index->arena, file, text);
    essence->rank = g_hash_table_size(index->seen);
    for (uint32_t position = 0; position + GRAM <= essence->length; position += GRAM) {
        void *key = gram_key(essence, position);
        Occurrence occurrence = {essence, position}, *last = g_hash_table_lookup(index->occurrences, key);
        int count = 1;
        for (; last && last->next; count++)
            last = last->next;
        if (!last)
            g_hash_table_insert(index->occurrences, key,
                                arena_copy(&index->arena, &occurrence, sizeof occurrence));
        else if (count < MAX_TRIES)
            last->next = arena_copy(&index->arena, &occurrence, sizeof occurrence);
    }
}

static bool has_suffix_among(const char *name, const char *suffixes)
{
    const char *dot = strrchr(name, '.');
    g_autofree char *word = dot ? g_strconcat(dot, " ", NULL) : NULL;
    return word && strstr(suffixes, word);
}

// Kernel files are sought in the folders below too, and headers only beside the host code.
static void index_folder(OriginIndex *index, const Finder *finder, const char *folder, int depth,
                         bool takes_headers)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (const char *name; dir && index->entries < MAX_ENTRIES && (name = g_dir_read_name(dir));
         index->entries++)
        if (name[0] != '.')
            g_ptr_array_add(paths, (void *)path_in(folder, name));
    g_ptr_array_sort(paths, path_compare);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if ((has_suffix_among(path, ".cl .ocl .clh .opencl .clc ") ||
             (takes_headers && has_suffix_among(path, ".h .hpp .inc "))) &&
            g_file_test(path, G_FILE_TEST_IS_REGULAR))
            index_file(index, finder, path);
    }
    for (guint i = 0; depth < MAX_DEPTH && i < paths->len; i++)
        if (!strchr(path_name(paths->pdata[i]), '.') && g_hash_table_add(index->seen, paths->pdata[i]))
            index_folder(index, finder, paths->pdata[i], depth + 1, false);
}

static void index_surroundings(OriginIndex *index, const Finder *finder, const Anchors *anchors)
{
    for (const char *const *anchor = anchors->files; *anchor; anchor++) {
        if (g_hash_table_contains(index->seen, *anchor) || !g_file_test(*anchor, G_FILE_TEST_IS_REGULAR))
            continue;
        index_file(index, finder, *anchor);
        index_folder(index, finder, path_parent(*anchor), 0, true);
        index_folder(index, finder, path_parent(path_parent(*anchor)), MAX_DEPTH - 1, false);
    }
    if (g_hash_table_add(index->seen,
                         (void *)g_intern_string(arena_printf(&index->arena, "%s/.", finder->run_folder))))
        index_folder(index, finder, finder->run_folder, 0, false);
}

// The longest that begins near `from`, and not before `floor`.
static Stretch longest_stretch(const OriginIndex *index, const Essence *source, uint32_t floor, uint32_t from)
{
    Stretch best = {0};
    for (uint32_t at = from; at < from + 4 * GRAM && at + GRAM <= source->length; at++) {
        for (const Occurrence *in = g_hash_table_lookup(index->occurrences, gram_key(source, at)); in;
             in = in->next) {
            Stretch found = {at, at, in->position, in->essence};
            const char *bytes = in->essence->bytes;
            while (found.end < source->length &&
                   source->bytes[found.end] == bytes[in->position + found.end - at])
                found.end++;
            for (; found.begin > floor && found.position &&
                   source->bytes[found.begin - 1] == bytes[found.position - 1];
                 found.begin--)
                found.position--;
            int64_t gain = (int64_t)(found.end - found.begin) - (best.end - best.begin);
            if (gain > 0 || (gain == 0 && best.file && found.file->rank < best.file->rank))
                best = found;
        }
    }
    return best;
}

const SourceOrigin *origin_find(Arena *arena, OriginIndex *index, const Finder *finder,
                                const Anchors *anchors, Slice text)
{
    index_surroundings(index, finder, anchors);
    SourceOrigin *origin = ARENA_NEW(arena, SourceOrigin);
    origin->source = essence_of(arena, NULL, text);
    uint32_t length = origin->source.length, covered = 0;
    for (uint32_t floor = 0, from = 0; from < length;) {
        Stretch stretch = longest_stretch(index, &origin->source, floor, from);
        if (stretch.end - stretch.begin < MIN(SHORTEST_STRETCH, length)) {
            from += 4 * GRAM;
            continue;
        }
        LIST_PUSH(arena, &origin->stretches, stretch);
        covered += stretch.end - stretch.begin;
        floor = from = stretch.end;
    }
    // Any two kernels have some lines in common.
    return covered >= length - length / 4 && covered ? origin : NULL;
}

// The first byte of the essence that lay at or after the offset.
static uint32_t position_of(const Essence *essence, uint32_t offset)
{
    uint32_t low = 0, high = essence->length;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (essence->offsets[middle] < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Span origin_span(const SourceOrigin *origin, uint32_t begin, uint32_t end)
{
    uint32_t first = position_of(&origin->source, begin), after = position_of(&origin->source, end);
    for (uint32_t i = 0; i < origin->stretches.count; i++) {
        const Stretch *stretch = &origin->stretches.items[i];
        if (first < stretch->begin || first >= stretch->end)
            continue;
        const uint32_t *offsets = stretch->file->offsets + stretch->position;
        uint32_t last = CLAMP(after, first + 1, stretch->end) - 1;
        return (Span){stretch->file->file, offsets[first - stretch->begin],
                      offsets[last - stretch->begin] + 1, .in_macro = true};
    }
    return (Span){0};
}
