"""The limits that rest on a system's stacks and timers."""

import pytest
from support.program import DEFAULTS, run
from support.small_project import SOURCES, TABLE, put, succeeds

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")


@pytest.mark.parametrize("jobs", ["-j1", "-j4"])
def test_the_stack_holds_the_deepest_nesting(jobs):
    nested = "(SELECT " * 5000 + "1" + ")" * 5000
    put({f"{i}.sql": TABLE.format(f"t{i}", nested) for i in range(8)})
    assert "UNPARSED_STATEMENT" in run("sql", "--dry-run", jobs).stderr


@pytest.mark.parametrize(
    ("code", "why"),
    [
        ("function f() { f(); } f();", "stack"),
        ("for (;;);", "limit"),
        ("Array(2 ** 32 - 1).lastIndexOf(1);", "stuck in a built-in function"),
    ],
)
def test_a_project_that_never_ends_is_stopped(code, why):
    put(SOURCES)
    succeeds("sql", "-o", "p/definitions", "--init-project", *DEFAULTS)
    put({"x.js": code}, "p/definitions")
    done = run("compile", "p", "--timeout=1s", timeout=600)
    assert done.returncode == 1 and why in done.stdout + done.stderr
