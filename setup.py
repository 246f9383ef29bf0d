"""Has CMake build the Python package and the `weft` command. $CMAKE_ARGS adds to its options."""

# setuptools has few types, or none where their stubs are not installed.
# mypy: allow-subclassing-any, allow-untyped-calls

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parent
BUILD = "build-wheel"  # Apart from build/, which is ./dev's.


def version() -> str:
    return str(re.findall(r"project\(weft VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0])


class BuildWithCMake(build_ext):
    def build_extension(self, extension: Extension) -> None:
        build = ROOT / BUILD
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(os.cpu_count() or 1)
        subprocess.run(["cmake", "-S", str(ROOT), "-B", str(build), "--fresh", "-DWEFT_TESTS=OFF",
                        "-DCMAKE_CXX_FLAGS_RELEASE=-O2", f"-DPython3_EXECUTABLE={sys.executable}",
                        *shlex.split(os.environ.get("CMAKE_ARGS", ""))], check=True)
        subprocess.run(["cmake", "--build", str(build), "--parallel", jobs,
                        "--target", "weft_python", "weft"], check=True)
        module = Path(self.get_ext_fullpath(extension.name))
        module.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(build / "python/weft" / module.name, module)


setup(
    version=version(),
    ext_modules=[Extension("weft._native", sources=[])],
    data_files=[("bin", [f"{BUILD}/weft"])],
    cmdclass={"build_ext": BuildWithCMake},
    options={"build": {"build_base": BUILD}},
)
