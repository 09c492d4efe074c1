#include "layer/sanitizing.h"

#include "layer/log.h"

#include <stdlib.h>
#include <string.h>

bool is_sanitizing;

static THREAD_LOCAL CallMark call_mark; // its stack's number, plus 1

static CallMark mark_call(void)
{
    return call_mark;
}

// With its closing zero, so that a reader can use it where it lies.
static void log_string(const char *text)
{
    size_t length = strlen(text);
    log_text(length < TRACE_MAX_TEXT ? text : "", length < TRACE_MAX_TEXT ? length + 1 : 1);
}

#define LOG_NUMBER(field) log_number(record->field);
#define LOG_STRING(field) log_string(record->field);

static void log_fault(const Fault *record)
{
    if (!log_lock())
        return;
    log_begin(RECORD_FAULT);
    FAULT_FIELDS(LOG_NUMBER, LOG_STRING)
    log_end();
    log_unlock();
}

static void log_coverage(const KernelCoverage *record)
{
    if (!log_lock())
        return;
    log_begin(RECORD_KERNEL_COVERAGE);
    COVERAGE_FIELDS(LOG_NUMBER, LOG_STRING)
    log_end();
    log_unlock();
}

const cl_icd_dispatch *sanitizing_wrap(const cl_icd_dispatch *table)
{
    static char *folder; // the program may change its environment
    const char *checks = secure_getenv(SANITIZE_VARIABLE), *given = secure_getenv(SERVICE_FOLDER_VARIABLE);
    if (!folder && given)
        folder = strdup(given);
    is_sanitizing = checks && folder;
    if (!is_sanitizing)
        return table;
    return sanitizer_wrap(
        table, &(SanitizerHost){strtoul(checks, NULL, 10), folder, mark_call, log_fault, log_coverage});
}

void sanitizing_perform(Intercepted *call, void (*perform)(Intercepted *call))
{
    const ApiFunction *function = call->function;
    CallMark outer = call_mark;
    call_mark = call->log == NOT_RECORDED ? 0 : call->stack + 1;
    if (call->entry)
        sanitizer_note_extension(function->name);
    perform(call);
    call_mark = outer;
    bool blocks = api_param_index(function, ROLE_BLOCKING) >= 0 && (cl_bool)*argument(call, ROLE_BLOCKING);
    if (blocks || function->action == ACTION_WAIT)
        sanitizer_collect();
}
