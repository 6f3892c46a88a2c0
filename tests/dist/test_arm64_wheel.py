"""The library in the wheel for arm64, loaded by that system's Python under qemu-user."""

import shutil

from install.tools import SHOP, expected_files, shell
from support.program import ROOT, read_files

from .artefacts import wheel_of

ARM64_ROOT = ROOT / "build/tools/arm64-root"
CONVERT = """
import platform, sys, sql2sqlx
options = sql2sqlx.ConversionOptions(init_project=True)
result = sql2sqlx.convert_directory(sys.argv[1], "definitions", options)
print(platform.machine(), result.verify(".").differences)
"""


def test_the_api_converts_and_verifies(tmp_path):
    shutil.unpack_archive(wheel_of("linux-arm64"), tmp_path / "wheel", "zip")
    python = ["qemu-aarch64", "-L", ARM64_ROOT, ARM64_ROOT / "usr/bin/python3"]
    printed = shell(*python, "-c", CONVERT, SHOP, cwd=tmp_path, PYTHONPATH="wheel")
    assert printed == "aarch64 0\n"
    assert read_files(tmp_path / "definitions") == expected_files(tmp_path) != {}
