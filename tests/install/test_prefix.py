"""`cmake --install`, and C programs that use what it installs."""

import shutil
import subprocess
import sys

import pytest
from support.program import ROOT, read_files

from .tools import (
    API,
    SHOP,
    VERSION,
    check_converts,
    code_blocks,
    expected_files,
    exported_names,
    libraries_of,
    shell,
)


@pytest.fixture
def example(tmp_path):
    return shutil.copytree(ROOT / "examples/c", tmp_path / "example")


def follow_manual(example, prefix, words):
    [recipe] = [block for block in code_blocks("docs/install.md", "sh") if words in block]
    shell("sh", "-ec", recipe, cwd=example, PREFIX=prefix)


def check_example(program, scratch):
    output = scratch / f"from_{program.name}"
    listed = [line.split()[1] for line in shell(program, SHOP, output).splitlines()]
    expected = expected_files(output.with_suffix(".other"), "--order=flow")
    assert read_files(output) == expected
    assert listed == sorted(expected)


def test_the_program(prefix, tmp_path):
    check_converts(tmp_path, prefix / "bin/sql2sqlx")


def test_the_renderer(prefix):
    assert "SQL_DIR" in shell(sys.executable, prefix / "bin/sql2sqlx-render", "--help")
    assert (prefix / "bin/sql2sqlx-render").stat().st_mode & 0o111


def test_the_reader_of_dags_is_one_file(prefix, tmp_path):
    installed = prefix / "bin/sql2sqlx-airflow"
    assert installed.stat().st_mode & 0o111
    (tmp_path / "copy").write_bytes(installed.read_bytes())
    assert "DAGS_DIR" in shell(sys.executable, tmp_path / "copy", "--help")


def test_the_libraries_export_the_header_and_no_more(prefix):
    assert exported_names("--dynamic", prefix / "lib/libsql2sqlx.so") == API
    assert exported_names("--extern-only", prefix / "lib/libsql2sqlx.a") == API


def test_the_licence_of_quickjs(prefix):
    text = (prefix / "share/doc/sql2sqlx/licenses/QuickJS.txt").read_text()
    assert text.startswith("QuickJS") and text.endswith("THE SOFTWARE.\n")


def test_pkg_config(prefix, example, tmp_path):
    follow_manual(example, prefix, "pkg-config --cflags")
    check_example(example / "convert", tmp_path)
    soname = f"libsql2sqlx.so.{VERSION.split('.')[0]}"
    assert libraries_of(example / "convert")[soname].parent == prefix / "lib"


def test_pkg_config_for_the_static_library(prefix, example, tmp_path):
    ask = ["pkg-config", "--static", "--cflags", "--libs", "sql2sqlx"]
    flags = shell(*ask, PKG_CONFIG_PATH=prefix / "lib/pkgconfig")
    flags = flags.replace("-lsql2sqlx", "-l:libsql2sqlx.a").split()
    shell("cc", "convert.c", "-o", "convert", *flags, cwd=example)
    check_example(example / "convert", tmp_path)


def test_a_fully_static_program(prefix, example, tmp_path):
    """No inner name of ours may clash with one in the archives of the libraries that we use."""
    ask = ["pkg-config", "--static", "--cflags", "--libs", "sql2sqlx"]
    flags = shell(*ask, PKG_CONFIG_PATH=prefix / "lib/pkgconfig").split()
    shell("cc", "-static", "convert.c", "-o", "convert", *flags, cwd=example)
    assert "NEEDED" not in shell("readelf", "--dynamic", example / "convert")
    check_example(example / "convert", tmp_path)


def test_find_package(prefix, example, tmp_path):
    follow_manual(example, prefix, "CMAKE_PREFIX_PATH")
    for name, is_shared in [("convert", True), ("convert_static", False)]:
        program = example / "build" / name
        check_example(program, tmp_path)
        assert any("sql2sqlx" in library for library in libraries_of(program)) == is_shared


def test_the_schemas_are_installed(prefix, environment):
    for top in prefix, environment:
        names = sorted(path.name for path in top.glob("share/sql2sqlx/schemas/*"))
        assert names == ["settings.schema.json", "tasks.schema.json"]


def test_a_build_for_windows_names_the_wheel(tmp_path):
    windows = ["-DCMAKE_SYSTEM_NAME=Windows", "-DCMAKE_C_COMPILER_WORKS=ON"]
    command = ["cmake", "-S", ROOT, "-B", tmp_path, *windows]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1 and "Install its wheel" in done.stderr
