// Finds whole words in names. Punctuation, a digit or a change of case parts two words.
#include "query/words.h"

#include <glib.h>
#include <string.h>

// Bars part the words, which are in lower case. A space stands for a space, an underscore or nothing: "set
// up" matches `setup` too.
static const char *const table[] = {
    [WORDS_TEST] = "test|tester|unit test|self test|test case|test suite|test bench|gtest",
    [WORDS_RUNS_ONCE] = "main|wmain|tmain|init|initialize|initialise|initialization|initialisation|"
                        "initializer|reinit|set up|start up|test|tester|unit test|self test|test case",
    [WORDS_RUNS_AGAIN] = "set|resize|reshape|update|reload|rebuild|recreate|realloc|reallocate|replace",
    [WORDS_MAKING] = "create|new|open|load|build|compile|alloc|allocate|"
                     "prepare|configure|construct|constructed",
    [WORDS_CLEAN_UP] = "~|release|destroy|destruct|destructor|free|clean|clean up|close|delete|deleter|"
                       "shut down|tear down|uninit|uninitialize|uninitialise|deinit|deinitialize|"
                       "deinitialise|final|finalize|finalise|finalizer",
    [WORDS_API_CREATE] = "cl create",
    [WORDS_API_USE] = "cl enqueue|cl set|cl get|cl build|cl create",
    [WORDS_STATUS_CHECK] = "check|err|error|err chk|err check|error check|check err|check error|assert|"
                           "verify|must|die",
    [WORDS_SLEEP] = "sleep|usleep|msleep|nanosleep|delay|udelay|mdelay|throttle",
    [WORDS_SYNCHRONIZATION] =
        "lock|locker|unlock|spin lock|rw lock|mutex|critical|sem|semaphore|wait|barrier|"
        "latch|cond|condition|atomic|sync|join",
    [WORDS_CLOCK] = "wtime|get time|get timer|current time|time stamp|wall time|clock::now",
    [WORDS_STOPWATCH_BUTTON] = "tic|toc|tick|tock|start|restart|stop",
    [WORDS_TRANSPOSE] = "transpose|trans|transp|rotate|flip|swap|col major|column major|row major",
    [WORDS_PRINT] = "printf|fprintf|puts|fputs|perror|fflush",
    [WORDS_TEXT_BINARY] = "ptx|nvptx",

    [WORDS_DECORATION] = "d|m|g|p|cl|ocl|gpu|dev|device|buf|buff|buffer|mem|obj|arg|param|ptr|data|get",
    [WORDS_STOPWATCH] = "timer|stop watch",
    [WORDS_TIMER_START] = "start|tstart|start time|restart|begin|tbegin|tic(",
    [WORDS_ENQUEUE_COST] = "enq|enqueue|submit|submitted|submission|overhead|queued|dispatch|issue",
    [WORDS_REFERENCE_COUNT] = "refs|nref|references|ref c|ref cnt|ref count|ref counter|retain|retain count|"
                              "use count|users|nusers|owners|holders",
    [WORDS_PADDING] = "pad|padding|unused|reserved|dummy|align|alignment",
    [WORDS_BYTES] = "byte|nbyte|num byte|byte size|byte count|byte len|kbyte|mbyte|kilobyte|megabyte",
    [WORDS_KERNEL] = "kernel|func|function|entry",
    [WORDS_PROGRAM] = "program|prog|file|filename|path|source|src|code|module|option|opts|flags",
    [WORDS_CAPABILITY] =
        "version|major|support|unsupported|svm|caps|capable|capability|capabilities|has|have",

    [WORDS_DEAD_CODE] = "never|unused|not used|not yet|old|obsolete|dead|broken|todo|fixme|comment|commented|"
                        "disabled|undef|undefined|not def|not defined|xxx|removed",

    [WORDS_FAILURE] = "failed|error:|could not|couldn't|cannot|can't|unable",
    [WORDS_TROUBLE] = "fail|failure|error",
    [WORDS_EXPECTATION] = "should|shouldn't|expect|unexpected|unexpectedly|succeed|success|successful|"
                          "successfully|accept|no error|without|not fail|allow",
    [WORDS_FAILURE_WAS_DUE] =
        "should have failed|should fail|expected to fail|expected failure|expected an error|did not "
        "fail|didn't fail|succeeded unexpectedly|unexpectedly succeeded|incorrectly succeeded",

    [WORDS_BINDINGS_WAIT] = "::finish|::wait",
};

// What may be joined to a word with nothing to part them, as in `oclinit`, `initgpu` and `tests`.
static const char prefixes[] = "cl|ocl|opencl|gpu";
static const char suffixes[] = "cl|ocl|opencl|gpu|s|d|es|ed|ing";

static bool is_boundary(const char *text, const char *at)
{
    if (at == text || !g_ascii_isalpha(at[-1]) || !g_ascii_isalpha(*at))
        return true;
    // `initCL`, and `CLInit`.
    return g_ascii_isupper(*at) && (g_ascii_islower(at[-1]) || g_ascii_islower(at[1]));
}

// The next word of the list, from `from` on, that begins as the text does; or NULL.
static const char *next_candidate(const char *list, const char *from, const char *text)
{
    char first = g_ascii_tolower(*text);
    const char *word = first ? strchr(from, first) : NULL;
    while (word && word != list && word[-1] != '|')
        word = strchr(word + 1, first);
    return word;
}

// Where the word ends, if the text begins with it; else NULL.
static const char *past_word(const char *text, const char *word)
{
    for (; *word && *word != '|'; word++) {
        if (*word == ' ')
            text += *text == ' ' || *text == '_';
        else if (g_ascii_tolower(*text++) != *word)
            return NULL;
    }
    return text;
}

static bool ends_word(const char *text, const char *at)
{
    for (const char *suffix = suffixes; (suffix = next_candidate(suffixes, suffix, at)); suffix++) {
        const char *end = past_word(at, suffix);
        if (end && is_boundary(text, end))
            return true;
    }
    return is_boundary(text, at);
}

static bool has_word_at(const char *text, const char *at, Words words)
{
    for (const char *word = table[words]; (word = next_candidate(table[words], word, at)); word++) {
        const char *end = past_word(at, word);
        if (end && ends_word(text, end))
            return true;
    }
    return false;
}

bool mentions_word(const char *text, Words words)
{
    for (const char *at = text; at && *at; at++) {
        if (!is_boundary(text, at))
            continue;
        if (has_word_at(text, at, words))
            return true;
        for (const char *prefix = prefixes; (prefix = next_candidate(prefixes, prefix, at)); prefix++) {
            const char *rest = past_word(at, prefix);
            if (rest && has_word_at(text, rest, words))
                return true;
        }
    }
    return false;
}

// In lower case, and without decorations. Each run of digits is a word too.
static GPtrArray *words_of(const char *name)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    for (const char *at = name, *end; *at; at = end) {
        end = at + 1;
        while (g_ascii_isdigit(*at) ? g_ascii_isdigit(*end) : !is_boundary(name, end))
            end++;
        g_autofree char *word = g_ascii_strdown(at, end - at);
        if (g_ascii_isalnum(*at) && !has_word_at(word, word, WORDS_DECORATION))
            g_ptr_array_add(words, g_steal_pointer(&word));
    }
    return words;
}

static bool abbreviates(const char *part, const char *word)
{
    enum { SHORTEST_STEM = 2 };
    return g_str_equal(part, word) ||
           (g_ascii_isalpha(*part) && g_str_has_prefix(word, part) &&
            (strlen(part) >= SHORTEST_STEM || g_str_equal(word, "width") || g_str_equal(word, "height")));
}

NameLikeness name_likeness(const char *first, const char *second)
{
    g_autoptr(GPtrArray) a = words_of(first), b = words_of(second);
    const GPtrArray *fewer = a->len < b->len ? a : b, *more = fewer == a ? b : a;
    bool is_telling = false;
    for (guint i = 0; i < fewer->len; i++) {
        const char *word = fewer->pdata[i];
        bool is_shared = false;
        for (guint k = 0; k < more->len; k++)
            is_shared |= abbreviates(word, more->pdata[k]) || abbreviates(more->pdata[k], word);
        if (!is_shared)
            return NAMES_DIFFER;
        is_telling |= g_ascii_isalpha(*word) && (word[1] || fewer->len > 1 || *word == 'w' || *word == 'h');
    }
    return !is_telling ? NAMES_DIFFER : a->len == b->len ? NAMES_MATCH : NAMES_OVERLAP;
}
