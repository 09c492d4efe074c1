// This process's log. Only a window at its end is mapped, so memory does not grow with the file, and no
// descriptor stays open for the program to find or close.
#include "layer/log.h"

#include "layer/notes.h"
#include "layer/threads.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum { POPULATE_WRITE = 23 }; // since Linux 5.14, and so not in every libc's headers
enum { FIRST_WINDOW = 1 << 16, LAST_WINDOW = 1 << 20 };

typedef struct {
    LogHeader *header; // NULL until the first record
    bool has_failed;
    uint8_t *window, *record, *cursor, *end;
    uint64_t size, window_offset;
    uint64_t counts[RECORD_KIND_LIMIT];
    char path[PATH_MAX];
} LogFile;

static struct {
    pthread_spinlock_t lock;
    int generation;
    LogFile file;
} log_state;

static THREAD_LOCAL bool holds_lock; // a signal handler may call OpenCL, or fork

static LogFile *const file = &log_state.file;

uint64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * UINT64_C(1000000000) + time.tv_nsec;
}

static void restore_cancellation(const int *state)
{
    pthread_setcancelstate(*state, NULL);
}

// Up to the end of the block. A thread that was cancelled in one of the layer's system calls would end where
// it could not have without the layer, and keep the lock.
#define HOLD_CANCELLATION                                            \
    __attribute__((cleanup(restore_cancellation))) int cancellation; \
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation)

// A store to a mapping on a full disk would kill the program, and so would passing its limit on the size of
// files. Zeros that are written 64 KiB at a time cost the kernel less than posix_fallocate's pages do.
static bool claim_space(int descriptor, uint64_t end)
{
    static char zeros[FIRST_WINDOW];
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || end > limit.rlim_cur)
        return false;
    while (file->size < end) {
        uint64_t left = end - file->size;
        ssize_t written = pwrite(descriptor, zeros, left < sizeof zeros ? left : sizeof zeros, file->size);
        if (written <= 0)
            return false;
        file->size += written;
    }
    return true;
}

static void *map_part(int descriptor, uint64_t offset, size_t size)
{
    if (!claim_space(descriptor, offset + size))
        return NULL;
    void *part = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, offset);
    if (part == MAP_FAILED)
        return NULL;
    madvise(part, size, POPULATE_WRITE); // one call costs less than a fault for each page
    return part;
}

static void unmap_window(void)
{
    if (file->window)
        munmap(file->window, file->end - file->window);
    file->window = file->record = file->cursor = file->end = NULL;
}

static void fail(void)
{
    unmap_window();
    file->has_failed = true;
    if (file->header)
        file->header->is_cut_short = true;
}

// Maps a window that holds the open record, from `record` to `cursor` in the file, and `more` bytes.
static bool map_window(uint64_t record, uint64_t cursor, size_t more)
{
    HOLD_CANCELLATION;
    uint64_t offset = record / FIRST_WINDOW * FIRST_WINDOW;
    size_t size = cursor - offset + more + (offset < LAST_WINDOW ? FIRST_WINDOW : LAST_WINDOW);
    size -= size % FIRST_WINDOW;
    unmap_window();
    int descriptor = open(file->path, O_RDWR | O_CLOEXEC);
    if (descriptor >= 0) {
        file->window = map_part(descriptor, offset, size);
        close(descriptor);
    }
    if (!file->window) {
        fail();
        return false;
    }
    file->window_offset = offset;
    file->record = file->window + (record - offset);
    file->cursor = file->window + (cursor - offset);
    file->end = file->window + size;
    return true;
}

static __attribute__((cold)) void open_log(void)
{
    HOLD_CANCELLATION;
    snprintf(file->path, sizeof file->path, "%s/" LOG_PREFIX "XXXXXX", notes_folder() ? notes_folder() : "");
    int descriptor = notes_folder() ? mkostemp(file->path, O_CLOEXEC) : -1;
    if (descriptor >= 0) {
        file->header = map_part(descriptor, 0, sizeof *file->header);
        close(descriptor);
    }
    if (!file->header) {
        fail();
        return;
    }
    file->header->started = now();
    file->header->pid = getpid();
    file->header->pointer_size = sizeof(void *);
    file->header->is_forked = log_state.generation > 0;
    if (!getcwd(file->header->directory, sizeof file->header->directory))
        file->header->directory[0] = '\0';
    map_window(sizeof(LogHeader), sizeof(LogHeader), 0);
}

// A mutex would cost each call twice the atomic operations. The holder may have been preempted, or have a
// lower priority, so a thread that waits soon sleeps.
static void take_lock(void)
{
    enum { SPINS = 100 };
    for (unsigned tries = 0; pthread_spin_trylock(&log_state.lock) != 0; tries++) {
        if (tries < SPINS)
            continue;
        HOLD_CANCELLATION;
        usleep(20);
    }
}

static void before_fork(void)
{
    if (!holds_lock)
        take_lock();
}

static void in_parent(void)
{
    if (!holds_lock)
        pthread_spin_unlock(&log_state.lock);
}

static void in_child(void)
{
    unmap_window();
    if (file->header)
        munmap(file->header, sizeof *file->header);
    *file = (LogFile){0};
    log_state.generation++;
    pthread_spin_init(&log_state.lock, PTHREAD_PROCESS_PRIVATE);
}

// Recording goes on after this: destructors still release objects.
static void mark_exit(void)
{
    threads_note_exit();
    if (file->header)
        file->header->has_exited = true;
}

void log_start(void)
{
    pthread_spin_init(&log_state.lock, PTHREAD_PROCESS_PRIVATE);
    pthread_atfork(before_fork, in_parent, in_child);
    atexit(mark_exit);
}

bool log_lock(void)
{
    if (holds_lock)
        return false;
    holds_lock = true;
    take_lock();
    if (!file->header && !file->has_failed)
        open_log();
    if (!file->has_failed)
        return true;
    log_unlock();
    return false;
}

void log_unlock(void)
{
    pthread_spin_unlock(&log_state.lock);
    holds_lock = false;
}

int log_generation(void)
{
    return log_state.generation;
}

uint64_t log_count(RecordKind kind)
{
    return file->counts[kind];
}

uint64_t log_offset(void)
{
    return file->window_offset + (file->cursor - file->window);
}

static __attribute__((cold)) bool move_window(size_t size)
{
    return !file->has_failed && map_window(log_offset() - (file->cursor - file->record), log_offset(), size);
}

static inline bool has_room(size_t size)
{
    if ((size_t)(file->end - file->cursor) >= size)
        return true;
    return move_window(size);
}

void log_reserve(size_t size)
{
    if (has_room(size))
        file->cursor += size;
}

uint8_t *log_room(size_t size)
{
    return has_room(size) ? file->cursor : NULL;
}

void log_used(uint8_t *end)
{
    file->cursor = end;
}

void log_number(uint64_t value)
{
    if (has_room(VARINT_MAX_SIZE))
        file->cursor = varint_put(file->cursor, value);
}

void log_text(const char *text, size_t length)
{
    log_number(length);
    if (length && has_room(length))
        file->cursor = mempcpy(file->cursor, text, length);
}

void log_begin(RecordKind kind)
{
    file->record = file->cursor;
    file->counts[kind]++;
    if (!has_room(sizeof(uint32_t) + 1))
        return;
    __builtin_prefetch(file->cursor + 256, 1); // the unlock would wait for a store that misses the cache
    file->cursor[sizeof(uint32_t)] = kind;
    file->cursor += sizeof(uint32_t) + 1;
}

// The size goes last: a zero size ends the log, so a record is there whole or not at all.
void log_end(void)
{
    if (file->has_failed)
        return;
    uint32_t size = file->cursor - file->record - sizeof size;
    atomic_thread_fence(memory_order_release);
    memcpy(file->record, &size, sizeof size);
}

static __attribute__((cold)) void patch_behind_window(uint64_t offset, const void *bytes, size_t size)
{
    HOLD_CANCELLATION;
    int descriptor = open(file->path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0 || pwrite(descriptor, bytes, size, offset) != (ssize_t)size)
        fail();
    if (descriptor >= 0)
        close(descriptor);
}

void log_patch(uint64_t offset, const void *bytes, size_t size)
{
    if (file->has_failed)
        return;
    if (offset >= file->window_offset)
        memcpy(file->window + (offset - file->window_offset), bytes, size);
    else
        patch_behind_window(offset, bytes, size);
}
