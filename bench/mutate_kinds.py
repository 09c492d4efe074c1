"""The mistakes that mutate.py plants. Each kind gives a call's edits, or the reason why they may be no mistake."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from mutate_source import Call, Edit, Piece, Source, replace, squeeze

Outcome = list[Edit] | str

SET_ARG = "clSetKernelArg|setArg"
RELEASE = "clRelease(?:MemObject|Kernel|Program|CommandQueue|Context|Event|Sampler)"
WAIT = "clFinish|clWaitForEvents|clGetEventInfo|CL_TRUE|finish|wait|waitForEvents|cl::copy"
# The calls that take a number of bytes, and which argument it is.
BYTES_ARGUMENT = {"clCreateBuffer": 2, "clEnqueueReadBuffer": 4, "clEnqueueWriteBuffer": 4, "clEnqueueCopyBuffer": 5,
                  "clEnqueueFillBuffer": 5, "clEnqueueMapBuffer": 5, "Buffer": 2, "enqueueReadBuffer": 3,
                  "enqueueWriteBuffer": 3, "enqueueCopyBuffer": 4, "enqueueMapBuffer": 4}
SIZEOF = r"sizeof\s*\(([^()]*)\)"
# Types by name, with one of another size, and one of the same size whose bits mean something else.
TYPES = [
    (r"(?:cl_)?u?int|u?int32_t|(?:unsigned|signed)(?: int)?", "size_t", "float"),
    (r"(?:cl_)?float", "double", "int"),
    (r"(?:cl_)?double", "float", "long"),
    (r"(?:cl_)?u?long|u?int64_t|size_t|(?:unsigned )?long(?: long)?(?: int)?", "int", "double"),
    (r"cl_mem", "int", None),
]


@dataclass(frozen=True)
class Kind:
    name: str
    calls: str
    plant: Callable[[Call, set[str]], Outcome]  # its second argument names the project's functions that wait
    rules: set[str]
    plain: "Kind | None" = None  # the same mistake on every path: where that is found, the site is checked


@dataclass(frozen=True)
class SetArg:
    kernel: str
    index: Piece
    size: Piece | None
    value: Piece


def set_arg(call: Call) -> SetArg:
    index, *rest = call.arguments[1:] if call.name == "clSetKernelArg" else call.arguments
    kernel = call.arguments[0].text if call.name == "clSetKernelArg" else call.receiver
    return SetArg(squeeze(kernel), index, rest[0] if len(rest) > 1 else None, rest[-1])


def is_null(piece: Piece) -> bool:
    return re.fullmatch(r"(\(.*\))?\s*(NULL|nullptr|0)", piece.text) is not None


def other_types(call: Call, name: str) -> tuple[str | None, str | None]:
    """The row of TYPES for a type, or for a variable that the calling function declares."""
    for pattern, other_size, other_meaning in TYPES:
        declaration = rf"\b(?:{pattern})\s+(?:\w+\s*,\s*)*{re.escape(name)}\s*[=,;]"
        if re.fullmatch(pattern, name) or re.search(declaration, call.function.body.text):
            return other_size, other_meaning
    return None, None


def measured(size: Piece) -> str:
    match = re.fullmatch(SIZEOF, size.text)
    return " ".join(match[1].split()) if match else size.text


def wrong_size(call: Call, _: set[str]) -> Outcome:
    site = set_arg(call)
    if not site.size:
        return "the bindings work out the size"
    if is_null(site.value):
        return "local memory may have any size"
    other = other_types(call, measured(site.size))[0]
    return [replace(site.size, f"sizeof({other})" if other else f"2 * ({site.size.text})")]


def wrong_type(call: Call, _: set[str]) -> Outcome:
    site = set_arg(call)
    other = other_types(call, measured(site.size or site.value))[1]
    if not other or is_null(site.value):
        return "it is not plainly a number"
    top = call.function.body.begin
    return [Edit(top, top, f"static {other} planted = 1;"), replace(site.value, "&planted" if site.size else "planted")]


def unless_set_again(call: Call, edits: list[Edit]) -> Outcome:
    site = set_arg(call)
    twins = [other for other in map(set_arg, filter(is_whole, call.source.calls(SET_ARG)))
             if other.kernel == site.kernel and other.index.text == site.index.text]
    return "the file sets that argument elsewhere too" if len(twins) > 1 and "++" not in site.index.text else edits


def wrong_index(call: Call, _: set[str]) -> Outcome:
    index = set_arg(call).index
    return unless_set_again(call, [replace(index, str(int(index.text) + 1) if index.text.isdigit()
                                           else f"({index.text}) + 1")])


def dropped_argument(call: Call, _: set[str]) -> Outcome:
    return unless_set_again(call, [replace(call.whole, "CL_SUCCESS")])


def dropped_release(call: Call, _: set[str]) -> Outcome:
    return [replace(call.whole, "CL_SUCCESS")]


def doubled_release(call: Call, _: set[str]) -> Outcome:
    if re.search(r"\+\+|--|\w\s*\(", call.arguments[0].text):
        return "the second call may get another object"
    return [replace(call.whole, f"({squeeze(call.whole.text)}, {call.whole.text})")]


def unblocked_read(call: Call, waiting: set[str]) -> Outcome:
    blocking, _, _, pointer = call.arguments[2:6] if call.name.startswith("cl") else call.arguments[1:5]
    if blocking.text not in ("CL_TRUE", "true", "1"):
        return "it does not plainly block"
    host = re.search(r"(?:\w|\.|->)+", re.sub(r"\([\w\s]+\*\s*\)|\.data\(\)", "", pointer.text))
    rest = call.source.code[call.whole.end:call.function.body.end]
    use = host and re.search(rf"(?<![\w.>]){re.escape(host[0])}\b", rest)
    if not use:
        return "the function does not use the data afterwards"
    # A call that is handed the data may wait first, so its whole statement counts.
    if re.search(rf"\b(?:{'|'.join([WAIT, *waiting])})\b", rest[:rest.find(";", use.end())]):
        return "a wait or a blocking call comes before the data is used"
    return [replace(blocking, "CL_FALSE")]


def dropped_sizeof(call: Call, _: set[str]) -> Outcome:
    size = call.arguments[BYTES_ARGUMENT[call.name]]
    factor = re.search(rf"\*\s*{SIZEOF}|{SIZEOF}\s*\*", size.text)
    if not factor:
        return "the size has no sizeof factor in the call"
    if re.search(r"char\b|int8_t|bool|[Bb]yte", factor[0]):
        return "the factor is 1"
    return [replace(size, size.text.replace(factor[0], "", 1).strip())]


def condition(call: Call) -> str:
    """One of several kinds of input, by the call's place."""
    return ["rand() > 1000", 'getenv("PLANTED")', "rand() % 3 == 1"][call.lines[0] % 3]


def argument_set_sometimes(call: Call, _: set[str]) -> Outcome:
    return unless_set_again(call, [replace(call.whole, f"({condition(call)} ? {call.whole.text} : CL_SUCCESS)")])


def released_before(call: Call, test: str) -> Outcome:
    outcome = doubled_release(call, set())
    return outcome if isinstance(outcome, str) else [
        replace(call.whole, f"({{ cl_uint planted; if ({test}) {squeeze(call.whole.text)}; {call.whole.text}; }})")]


def released_early_sometimes(call: Call, _: set[str]) -> Outcome:
    return released_before(call, condition(call))


def released_on_failure_too(call: Call, _: set[str]) -> Outcome:
    return released_before(call, "clGetPlatformIDs(0, NULL, &planted) != CL_SUCCESS")


def offset_of(call: Call) -> Piece:
    return call.arguments[BYTES_ARGUMENT[call.name] - 1]


def shifted_transfer(call: Call, _: set[str]) -> Outcome:
    return [replace(offset_of(call), f"({offset_of(call).text}) + 1")]


def overrun_in_last_pass(call: Call, _: set[str]) -> Outcome:
    """Each pass moves one byte, and the last lies just past the transfer that was there."""
    offset, size = offset_of(call), call.arguments[BYTES_ARGUMENT[call.name]]
    begin, end = call.whole.begin, call.whole.end
    head = f"({{ for (size_t planted = 0; planted <= ({' '.join(size.text.split())}); planted++) "
    return [Edit(begin, begin, head), replace(offset, f"({offset.text}) + planted"), replace(size, "1"),
            Edit(end, end, "; CL_SUCCESS; })")]


def is_whole(call: Call) -> bool:
    """Tells OpenCL's calls from others of the same name, and from those whose arguments a macro hides."""
    least = {"clSetKernelArg": 4, "setArg": 2, "clEnqueueReadBuffer": 6, "enqueueReadBuffer": 5}
    return len(call.arguments) >= least.get(call.name, BYTES_ARGUMENT.get(call.name, 0) + 1)


def waiting_functions(sources: list[Source]) -> set[str]:
    """The names of the functions that wait for a queue, themselves or through others."""
    bodies = [(function.name, function.body.text) for source in sources for function in source.functions]
    waiting: set[str] = set()
    while True:
        wait = re.compile(rf"\b(?:{'|'.join([WAIT, *waiting])})\b")
        more = {name for name, body in bodies if name not in waiting and wait.search(body)}
        if not more:
            return waiting
        waiting |= more


# A shifted index gives each later parameter another's value.
MISPLACED = {"arg-unset", "arg-overwritten", "arg-index", "arg-size", "arg-type", "arg-local", "arg-address"}
TRANSFER = "clEnqueueReadBuffer|clEnqueueWriteBuffer|enqueueReadBuffer|enqueueWriteBuffer"
DROPPED_ARGUMENT = Kind("dropped argument", SET_ARG, dropped_argument, MISPLACED)
DOUBLED_RELEASE = Kind("doubled release", RELEASE, doubled_release, {"over-release", "use-after-release"})
SHIFTED_TRANSFER = Kind("shifted transfer", TRANSFER, shifted_transfer, {"transfer-size"})
KINDS = [
    Kind("wrong size", SET_ARG, wrong_size, {"arg-size"}),
    Kind("wrong type", SET_ARG, wrong_type, {"arg-type"}),
    Kind("wrong index", SET_ARG, wrong_index, MISPLACED),
    DROPPED_ARGUMENT,
    Kind("dropped release", RELEASE, dropped_release, {"leak", "event-leak"}),
    DOUBLED_RELEASE,
    Kind("read made non-blocking", "clEnqueueReadBuffer|enqueueReadBuffer", unblocked_read, {"async-host-memory"}),
    Kind("dropped sizeof", "|".join(BYTES_ARGUMENT), dropped_sizeof,
         {"count-for-bytes", "transfer-size", "launch-overrun"}),
    Kind("argument set under a condition", SET_ARG, argument_set_sometimes, MISPLACED, DROPPED_ARGUMENT),
    Kind("early release under a condition", RELEASE, released_early_sometimes, DOUBLED_RELEASE.rules, DOUBLED_RELEASE),
    Kind("early release on an error path", RELEASE, released_on_failure_too, DOUBLED_RELEASE.rules, DOUBLED_RELEASE),
    Kind("overrun in the last pass", TRANSFER, overrun_in_last_pass, SHIFTED_TRANSFER.rules, SHIFTED_TRANSFER),
]
