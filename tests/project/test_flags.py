"""Where a file's flags come from: guesses, the command line and the compile database."""

import json
import os
import unittest

import probes
from probes import probe_if


class Guesses(probes.TestCase):
    def test_the_nearest_header_wins(self):
        for number, name in enumerate(("one", "two")):
            self.write(f"{name}/include/settings.h", f"#include <deep/more.h>\n#define WHICH {number}\n")
            self.write(f"{name}/src/a.c", probe_if(f"WHICH == {number} && MORE", '#include "settings.h"'))
        self.write("third_party/lib/deep/more.h", "#define MORE 1\n")
        self.assertEqual(self.flagged("."), ["one/src/a.c", "two/src/a.c"])

    def test_system_headers_are_not_shadowed(self):
        self.write("util/time.h", "#define SHADOWED\n")
        self.write("util/clock.h", "#define CLOCK\n")
        for number, includes in enumerate(('#include "clock.h"\n#include <time.h>',
                                           "#include <clock.h>\n#include <time.h>")):
            self.write(f"src/{number}.c", probe_if("defined CLOCK && !defined SHADOWED", includes))
        self.write("src/2.c", probe_if("!defined SHADOWED", '#include "time.h"'))
        self.assertEqual(self.flagged("."), ["src/0.c", "src/1.c", "src/2.c"])

    def test_headers_outside_the_paths_given(self):
        self.write("Makefile", "")
        self.write("lib/api/settings.h", "#define FOUND 1\n")
        self.write("tools/a.c", probe_if("FOUND", '#include "settings.h"'))
        self.assertEqual(self.flagged("tools/a.c"), ["tools/a.c"])

    def test_given_folders_come_before_guesses(self):
        self.write("near/settings.h", "")
        self.write("far/away/settings.h", "#define FAR 1\n")
        self.write("a.c", probe_if("FAR && ONE && TWO", '#include "settings.h"'))
        self.assertEqual(self.flagged("-I", "far/away", "-DONE", "a.c", "--", "-D", "TWO"), ["a.c"])

    def test_switches_that_turn_opencl_on(self):
        self.write("a.c", probe_if("defined(APP_USE_OPENCL) && HAVE_OPENCL && __USE_OPENCL__ "
                                   "&& !HAVE_OPENCL_GL && !DONT_USE_OPENCL"))
        self.assertEqual(self.flagged("a.c"), ["a.c"])
        self.assertEqual(self.flagged("-DHAVE_OPENCL=0", "a.c"), [])


class Database(probes.TestCase):
    def database(self, *entries, path="build/compile_commands.json"):
        base = {"directory": str(self.folder / "build"), "file": "../a.c"}
        self.write(path, json.dumps([{**base, **entry} for entry in entries]))

    def setUp(self):
        super().setUp()
        self.write("a.c", probe_if("VALUE == 1 + 2"))

    def test_command_with_a_launcher_and_gcc_flags(self):
        self.database({"command": "ccache gcc '-DVALUE=1 + 2' -I gen -fno-tree-sra -mno-red-zone -Werror "
                                  "-std=gnu3z -MD -MT -DNOT -o a.o -c ../a.c"})
        self.assertEqual(self.work("a.c"), {"a.c": ["-DVALUE=1 + 2", f"-I{self.folder}/build/gen"]})
        self.assertEqual(self.flagged("a.c"), ["a.c"])

    def test_arguments_with_response_files(self):
        self.database({"arguments": ["cc", "@outer.rsp", "@absent.rsp", "../a.c"]}, path="other/compile_commands.json")
        self.write("build/outer.rsp", "-O2\r\n@inner.rsp\r\n")
        self.write("build/inner.rsp", '-D "VALUE=3" @outer.rsp @outer.rsp')
        self.assertEqual(self.flagged("a.c"), [])
        self.assertEqual(self.flagged("-p", "other", "a.c"), ["a.c"])

    def flags_from(self, command):
        self.database({"command": command})
        return [flag.replace(f"{self.folder}/build/", "") for flag in self.work("a.c")["a.c"]]

    def test_quotes(self):
        for command, flags in ((r'''cc "-DA=a b" -DB=\"b\" -DC="\"c\\\\\""''', ["-DA=a b", '-DB="b"', '-DC="c\\\\"']),
                               ("cc -DA=it's -DB -DC=that's #-DD -DE", ["-DA=it's", "-DB", "-DC=that's", "-DE"]),
                               ("""cc -DA='"a b"' -I'c d' -DE=\\'e\\'""", ['-DA="a b"', "-Ic d", "-DE='e'"])):
            self.assertEqual(self.flags_from(command), flags)

    def test_flags_that_are_passed_on(self):
        self.assertEqual(self.flags_from("cc -Wp,-DA=1,-MD,a.d,-UB -Xpreprocessor -DC -Xclang -D -Xclang E"),
                         ["-DA=1", "-UB", "-DC", "-DE"])

    def test_microsofts_flags(self):
        self.write("all.h", "")
        self.assertEqual(self.flags_from(r"C:\VS\cl.exe /nologo /DA /D B=2 -UC /Ione\two /external:I sdk /FIall.h /std:c11 /Zp2 /c a.c"),
                         ["--target=x86_64-pc-windows-msvc", "-fms-extensions", "-DA", "-DB=2", "-UC", "-Ione/two",
                          "-isystemsdk", "-includeall.h", "-std=c11", "-fpack-struct=2"])

    def test_nvccs_flags(self):
        self.write("build/includes.rsp", '-I"one"')
        self.assertEqual(self.flags_from("nvcc -isystem=sdk -DA,B --options-file includes.rsp -Xcompiler=-fPIC,-DC -std c++17 -x cu"),
                         ["-isystemsdk", "-DA", "-DB", "-Ione", "-DC", "-std=c++17"])

    def test_the_newest_c(self):
        self.write("a.c", probe_if("__STDC_VERSION__ > 201710L"))
        for standard in "c23", "gnu23", "gnu2y":
            self.assertEqual(self.flagged("a.c", "--", f"-std={standard}"), ["a.c"])

    def test_precompiled_headers_are_read_as_source(self):
        self.write("build/all.h", f"#define VALUE 3\n{probes.HEAD}"
                                  "static inline void keep(cl_mem m) { clRetainMemObject((cl_mem)((char *)m + 128)); }\n")
        self.write("build/all.h.pch", "of another compiler")
        self.write("build/cmake_pch.h", f'#pragma GCC system_header\n#include "{self.folder}/build/all.h"\n')
        for flags in ("-include all.h", "-Xclang -include-pch -Xclang all.h.pch -Xclang -include -Xclang cmake_pch.h"):
            self.database({"command": f"clang {flags} -c ../a.c"})
            self.assertEqual(self.flagged("a.c"), ["a.c", "build/all.h"])

    def test_a_file_that_the_build_lacks_borrows_from_its_neighbour(self):
        self.write("b.cpp", probe_if("VALUE == 3"))
        self.database({"command": "cc -std=c99 -DVALUE=3 ../a.c"})
        self.assertEqual(self.work("."), {"a.c": ["-std=c99", "-DVALUE=3"], "b.cpp": ["-DVALUE=3"]})

    def test_c_that_is_compiled_as_cxx(self):
        self.write("a.c", probe_if("__cplusplus"))
        self.database({"command": "g++ -c ../a.c"})
        self.assertEqual(self.flagged("a.c"), ["a.c"])

    def test_no_flag_writes_a_file_or_loads_a_plugin(self):
        out = self.folder / "written"
        out.mkdir()
        flags = ["-o", f"{out}/o", "-MD", "-MF", f"{out}/d", f"-MJ{out}/j", f"-Wp,-MD,{out}/w", "-save-temps",
                 "--serialize-diagnostics", f"{out}/s", "-fmodules", f"-fmodules-cache-path={out}",
                 f"-ftime-trace={out}/t", f"-fplugin={out}/p.so", "-Xclang", "-load", "-Xclang", f"{out}/p.so",
                 "-Xclang", "-include-pch", "-include-pch", f"{out}/h", f"--config={out}/c", "-DVALUE=3"]
        self.database({"arguments": ["cc", *flags]})
        self.assertEqual(self.work("a.c", "--", *flags), {"a.c": ["-DVALUE=3"] * 2})
        self.assertEqual(os.listdir(out), [])

    def test_damage_is_named(self):
        self.assert_refused(self.cllint("-p", "build", "a.c"), "compile_commands.json: no such file")
        self.write("build/compile_commands.json", '[\n{"file": ')
        self.assert_refused(self.cllint("a.c"), "compile_commands.json:2: not a JSON array")
        self.database({"command": "cc"}, {})
        self.assert_refused(self.cllint("a.c"), "entry 2 needs")


if __name__ == "__main__":
    unittest.main()
