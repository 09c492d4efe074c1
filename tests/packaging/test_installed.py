"""An installed copy, and all that is installed or shipped with it: man pages, completions, the action, CMake."""

import json
import os
import re
import shutil
import unittest

from support import BUILD, ROOT, TESTDATA, TestCase, run

OPTION = re.compile(r"^ +(?:-\w, )?(--[a-z-]+)", re.M)


class Installed(TestCase):
    def setUp(self):
        super().setUp()
        self.succeed("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        self.prefix = (self.folder / "first").rename(self.folder / "moved prefix")
        self.environment = {**self.pocl(), "PATH": f"{self.prefix / 'bin'}:{os.environ['PATH']}"}
        self.example = shutil.copytree(TESTDATA / "docs", self.folder / "an example")

    def succeed(self, *command, **options):
        result = run(*command, **options)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    def options(self, *command):
        return OPTION.findall(self.succeed(*command, "--help", env=self.environment))

    def test_both_tools_do_their_jobs(self):
        self.succeed(ROOT / "packaging" / "check-installed", self.prefix, env=self.pocl())

    def test_the_man_pages_have_every_option(self):
        modes = self.options("cldiag")
        for tool, options in [("cllint", self.options("cllint")),
                              ("cldiag", modes + [option for mode in modes for option in self.options("cldiag", mode)])]:
            page = (self.prefix / "share/man/man1" / f"{tool}.1").read_text().replace("\\-", "-")
            self.assertGreater(len(options), 10)
            self.assertEqual(set(options) - set(re.findall(r"--[a-z-]+", page)), set(), f"packaging/man/{tool}.1 lacks these")

    def test_bash_completes(self):
        script = '''source "$0/share/bash-completion/completions/$1"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                    "_$1" "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"'''
        for line, expected in [("cllint --unsa", "--unsafe-fixes"), ("cllint --select leak,event-", "leak,event-leak"),
                               ("cllint --format = sa", "sarif"), ("cllint sr", ""), ("cldiag --ze", "--zero-copy"),
                               ("cldiag --zero-copy --req", "--require"), ("cldiag --run -- --tr", "")]:
            self.assertEqual(self.succeed("bash", "-c", script, self.prefix, *line.split(), env=self.environment),
                             expected + "\n")

    def test_the_action_annotates_and_writes_sarif(self):
        inputs = {"INPUT_PATHS": "an example/src\n", "INPUT_OPTIONS": "--ignore\n advice,lifetime", "INPUT_SARIF": "out.sarif",
                  "GITHUB_WORKSPACE": str(self.folder)}
        result = run(ROOT / "packaging" / "github-action", cwd=self.folder, env={**self.environment, **inputs})
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertRegex(result.stdout, r"\A::error file=an example/src/scale.c,line=13,.*\n\Z")
        self.assertEqual(len(json.loads((self.folder / "out.sarif").read_text())["runs"][0]["results"]), 1)

    def test_cmake_lints_a_target_with_its_own_flags(self):
        self.write(self.example / "src/guarded.c", '#include "guard.h"\n#if GUARD == 2\n#include "scale.c"\n#endif\n#include <CL/cl.h>\n')
        self.write(self.example / "CMakeLists.txt", """
            cmake_minimum_required(VERSION 3.20)
            project(example C)
            find_package(cllint 0.1 REQUIRED)
            foreach(guard 1 2)
              add_custom_command(OUTPUT ${guard}/guard.h VERBATIM
                                 COMMAND sh -c "mkdir -p ${guard} && echo '#define GUARD CHOICE' > ${guard}/guard.h")
              add_library(guard${guard} src/guarded.c src/build.c src/scale.cl ${guard}/guard.h)
              target_include_directories(guard${guard} PRIVATE ${CMAKE_BINARY_DIR}/${guard})
              target_compile_definitions(guard${guard} PRIVATE "NAME=a b" CHOICE=${guard})
              cllint_target(guard${guard} OPTIONS --format gcc)
            endforeach()""")
        self.succeed("cmake", "-S", self.example, "-B", self.folder / "build", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.succeed("cmake", "--build", self.folder / "build", "--target", "lint-guard1")
        result = run("cmake", "--build", self.folder / "build", "--target", "lint-guard2")
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("src/scale.c:13:37: error:", result.stdout)


if __name__ == "__main__":
    unittest.main()
