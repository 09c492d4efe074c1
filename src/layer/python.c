// Asks the interpreter through its C API, whose functions are looked up, since the layer links to none.
#include "layer/python.h"

#include "layer/provider.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>

typedef struct PyObject PyObject;

#define PYTHON_FUNCTIONS(X)                                            \
    X(int, Py_IsInitialized, (void))                                   \
    X(void *, PyGILState_GetThisThreadState, (void))                   \
    X(int, PyGILState_Check, (void))                                   \
    X(int, PyGILState_Ensure, (void))                                  \
    X(void, PyGILState_Release, (int))                                 \
    X(void, PyErr_Fetch, (PyObject **, PyObject **, PyObject **))      \
    X(void, PyErr_Restore, (PyObject *, PyObject *, PyObject *))       \
    X(PyObject *, PyEval_GetFrame, (void))                             \
    X(PyObject *, PyFrame_GetBack, (PyObject *))                       \
    X(PyObject *, PyFrame_GetCode, (PyObject *))                       \
    X(int, PyFrame_GetLineNumber, (PyObject *))                        \
    X(PyObject *, PyObject_GetAttr, (PyObject *, PyObject *))          \
    X(PyObject *, PyObject_GetAttrString, (PyObject *, const char *))  \
    X(PyObject *, PyMapping_GetItemString, (PyObject *, const char *)) \
    X(PyObject *, PyUnicode_InternFromString, (const char *))          \
    X(const char *, PyUnicode_AsUTF8, (PyObject *))                    \
    X(void, Py_IncRef, (PyObject *))                                   \
    X(void, Py_DecRef, (PyObject *))

static struct {
#define DECLARE(Result, name, parameters) __typeof__(Result parameters) *(name);
    PYTHON_FUNCTIONS(DECLARE)
    int (*PyGC_Disable)(void), (*PyGC_Enable)(void); // since 3.10
    PyObject *file_name, *function_name;
} py;

// What was changed to enter the interpreter.
typedef struct {
    int lock;
    bool was_collecting;
    PyObject *exception[3];
} Visit;

static _Atomic enum { UNKNOWN, ABSENT, PRESENT } state;

static bool has_python(void)
{
    if (state != UNKNOWN)
        return state == PRESENT;
    bool has_all = true;
#define LOOK_UP(Result, name, parameters) has_all = has_all && (py.name = libc_dlsym(RTLD_DEFAULT, #name));
    PYTHON_FUNCTIONS(LOOK_UP)
    py.PyGC_Disable = has_all ? libc_dlsym(RTLD_DEFAULT, "PyGC_Disable") : NULL;
    py.PyGC_Enable = has_all ? libc_dlsym(RTLD_DEFAULT, "PyGC_Enable") : NULL;
    state = has_all ? PRESENT : ABSENT;
    return has_all;
}

// Other code that has let go of the interpreter's lock may hold one of its own, and taking both could hang.
static bool holds_no_lock(Word caller)
{
    Dl_info module;
    return dladdr((void *)caller, &module) &&
           (strstr(module.dli_fname, "/pyopencl/") || strstr(module.dli_fname, "/libffi"));
}

static bool begin_visit(Word caller, Visit *visit)
{
    if (!has_python() || !py.Py_IsInitialized() || !py.PyGILState_GetThisThreadState() ||
        !(py.PyGILState_Check() || holds_no_lock(caller)))
        return false;
    visit->lock = py.PyGILState_Ensure();
    visit->was_collecting = py.PyGC_Disable && py.PyGC_Disable(); // a collection would run the script's code
    py.PyErr_Fetch(&visit->exception[0], &visit->exception[1], &visit->exception[2]);
    return true;
}

static void end_visit(const Visit *visit)
{
    py.PyErr_Restore(visit->exception[0], visit->exception[1], visit->exception[2]);
    if (visit->was_collecting)
        py.PyGC_Enable();
    py.PyGILState_Release(visit->lock);
}

// The text belongs to the code, which is running.
static const char *text_of(PyObject *code, PyObject *attribute)
{
    PyObject *string = attribute ? py.PyObject_GetAttr(code, attribute) : NULL;
    const char *text = string ? py.PyUnicode_AsUTF8(string) : NULL;
    py.Py_DecRef(string);
    return text ? text : "";
}

static ScriptFrame describe(PyObject *frame)
{
    if (!py.file_name) {
        py.file_name = py.PyUnicode_InternFromString("co_filename");
        py.function_name = py.PyUnicode_InternFromString("co_name");
    }
    PyObject *code = py.PyFrame_GetCode(frame);
    ScriptFrame described = {text_of(code, py.file_name), text_of(code, py.function_name),
                             py.PyFrame_GetLineNumber(frame)};
    py.Py_DecRef(code);
    return described;
}

void python_find_frames(Word caller, Script *script)
{
    Visit visit;
    script->count = 0;
    if (state == ABSENT || !begin_visit(caller, &visit))
        return;
    PyObject *frame = py.PyEval_GetFrame();
    py.Py_IncRef(frame);
    while (frame && script->count < SCRIPT_MAX_FRAMES) {
        script->frames[script->count++] = describe(frame);
        PyObject *inner = frame;
        frame = py.PyFrame_GetBack(inner);
        py.Py_DecRef(inner);
    }
    py.Py_DecRef(frame);
    end_visit(&visit);
}

char *python_cached_source(Word caller)
{
    Visit visit;
    if (!begin_visit(caller, &visit))
        return NULL;
    PyObject *frame = py.PyEval_GetFrame();
    bool is_in_cache = frame && strstr(describe(frame).file, "/pyopencl/cache.py");
    PyObject *variables = is_in_cache ? py.PyObject_GetAttrString(frame, "f_locals") : NULL;
    PyObject *source = variables ? py.PyMapping_GetItemString(variables, "src") : NULL;
    const char *text = source ? py.PyUnicode_AsUTF8(source) : NULL;
    char *copy = text ? strdup(text) : NULL;
    py.Py_DecRef(source);
    py.Py_DecRef(variables);
    end_visit(&visit);
    return copy;
}
