#!/usr/bin/env python3
"""Makes the launch that one of Oclgrind's .sim files describes, on the first OpenCL device. It needs PyOpenCL.

Usage: simulate.py FILE
"""

import re
import struct
import sys
from pathlib import Path
from typing import Any

import pyopencl as cl  # type: ignore

TYPES = dict(zip("char uchar short ushort int uint long ulong float double".split(), "bBhHiIqQfd"))


def argument(context: Any, kernel: Any, index: int, header: str, values: list[str]) -> Any:
    options = dict(word.partition("=")[::2] for word in header.split())
    space = kernel.get_arg_info(index, cl.kernel_arg_info.ADDRESS_QUALIFIER)
    if "null" in options:
        return None
    size = int(options["size"])
    if space == cl.kernel_arg_address_qualifier.LOCAL:
        return cl.LocalMemory(size)
    names = [*options, kernel.get_arg_info(index, cl.kernel_arg_info.TYPE_NAME).rstrip("*0123456789"), "char"]
    element = next(TYPES[name] for name in names if name in TYPES)
    count = size // struct.calcsize(element)
    if "range" in options:
        first, step, _ = map(float, options["range"].split(":"))
        numbers = [first + step * i for i in range(count)]
    else:
        numbers = [int(word, 16) if "hex" in options else float(word) for word in values] or [float(options.get("fill", 0))] * count
    data = struct.pack(f"{count}{element}", *(numbers if element in "fd" else map(int, numbers)))
    if space == cl.kernel_arg_address_qualifier.PRIVATE:
        return data
    flags = cl.mem_flags.READ_ONLY if "ro" in options else cl.mem_flags.WRITE_ONLY if "wo" in options else 0
    if "noinit" in options:
        return cl.Buffer(context, flags, size)
    return cl.Buffer(context, flags | cl.mem_flags.COPY_HOST_PTR, hostbuf=data)


def main(path: Path) -> None:
    launch, *described = re.sub("#.*", "", path.read_text()).split("<")
    file, name, *sizes = launch.split()
    context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
    program = cl.Program(context, Path(file).read_text()).build("-cl-kernel-arg-info", cache_dir=False)
    kernel, queue = cl.Kernel(program, name), cl.CommandQueue(context)
    arguments = [argument(context, kernel, index, header, values.split())
                 for index, (header, values) in enumerate(text.split(">") for text in described)]
    for index, value in enumerate(arguments):
        kernel.set_arg(index, value)
    cl.enqueue_nd_range_kernel(queue, kernel, [*map(int, sizes[:3])], [*map(int, sizes[3:])])
    queue.finish()


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
