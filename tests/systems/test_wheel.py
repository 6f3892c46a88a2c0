"""The Python API and the helpers of the wheel that is installed."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import sql2sqlx
from support.program import read_files, run
from support.small_project import SOURCES, TABLE, put, succeeds

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")


def output_of(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.decode()


@pytest.mark.parametrize("folder", ["sql", "вход/日本 é"])
def test_the_api_writes_what_the_program_does(folder):
    put(SOURCES | {"é.sql": TABLE.format("c", "'😀'")}, folder)
    succeeds(folder, "-o", "by_program/definitions", "--init-project")

    options = sql2sqlx.ConversionOptions(init_project=True)
    result = sql2sqlx.convert_directory(Path(folder), Path("by_api/definitions"), options)
    assert read_files(Path("by_api"), "*") == read_files(Path("by_program"), "*")
    assert len(result.files) == 3 and result.verify(Path("by_api")).differences == 0


def test_the_stack_of_any_thread_holds_the_deepest_nesting():
    sql = TABLE.format("t", "(SELECT " * 5000 + "1" + ")" * 5000)
    with ThreadPoolExecutor(1) as pool:
        results = [sql2sqlx.convert_string(sql), pool.submit(sql2sqlx.convert_string, sql).result()]
    for result in results:
        assert "UNPARSED_STATEMENT" in [warning.code for warning in result.report.warnings]


def test_the_stack_holds_javascript_that_never_returns():
    put(SOURCES)
    options = sql2sqlx.ConversionOptions(init_project=True)
    result = sql2sqlx.convert_directory("sql", "p/definitions", options)
    put({"x.js": "function f() { f(); } f();"}, "p/definitions")
    with pytest.raises(sql2sqlx.Sql2SqlxError, match="stack"):
        result.verify("p")


def test_the_module_runs_the_program():
    assert output_of(sys.executable, "-m", "sql2sqlx", "--version") == run("--version").stdout


def test_the_renderer_writes_exact_bytes():
    put({"d/é.SQL": "{% if wide %}SELECT 'Ж'\nFROM d.t{% endif %}\n"})
    output_of("sql2sqlx-render", "sql", "-o", "out", "--var", "wide=true")
    assert read_files(Path("out"), "*") == {"d/é.SQL": "SELECT 'Ж'\nFROM d.t\n"}


def test_the_airflow_reader_starts():
    shell = ["cmd", "/c"] if sys.platform == "win32" else []
    assert "DAGS_DIR" in output_of(*shell, "sql2sqlx-airflow", "--help")
