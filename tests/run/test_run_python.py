"""A PyOpenCL script's findings stand at its own lines, in every run."""

import unittest

from runs import RunTestCase, findings, line_of
from support import run

PYTHON = "/usr/bin/python3"
SCRIPT = '''
import threading
import numpy as np
import pyopencl as cl

SOURCE = """kernel void smooth(global const float *a, global float *b, int n, REAL k) {
    int i = get_global_id(0);
    if (i < n) b[i] = k * (a[i] + a[i + 1]);
}"""
context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
smooth = cl.Program(context, SOURCE).build("-DREAL=float").smooth
a = np.ones(1000, np.float32)
da, db = (cl.Buffer(context, cl.mem_flags.READ_WRITE, a.nbytes) for _ in range(2))

def work():
    cl.enqueue_copy(queue, da, a)
    smooth(queue, a.shape, None, da, db, np.int32(999), np.float32(2))
    smooth(queue, a.shape, None, da, db, np.int32(1000), np.int32(2))  # two mistakes
    try:
        cl.enqueue_copy(queue, np.empty(2000, np.float32), db)  # too much
    except cl.LogicError as error:
        print(error.code)
    queue.finish()

thread = threading.Thread(target=work)
thread.start()
thread.join()
'''


class Python(RunTestCase):
    def test_the_first_run_and_the_one_from_the_cache_agree(self):
        if run("sh", "-c", f"{PYTHON} -c 'import pyopencl'").returncode:
            self.skipTest("PyOpenCL is not installed")
        script = self.write("my script.py", SCRIPT)
        env = {**self.pocl(), "XDG_CACHE_HOME": str(self.folder / "cache")}
        launch, copy = line_of(script, "two mistakes"), line_of(script, "too much")
        for _ in range(2):
            result = self.watch(PYTHON, script.name, env=env)
            self.assertEqual(result.stdout, "-30\n")
            self.assertEqual({(line, rule) for line, _, rule in findings(result.report)},
                             {(launch, "arg-type"), (launch, "launch-overrun"), (copy, "transfer-size")})
            self.assertEqual({d["file"] for d in result.report["diagnostics"]}, {script.name})


if __name__ == "__main__":
    unittest.main()
