"""Each system has its own getopt_long, and must read the same flags."""

import pytest
from support.program import run
from support.small_project import ACTIONS, SOURCES, actions, put, succeeds

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")


@pytest.mark.parametrize(
    "arguments",
    [["-o", "out", "sql"], ["sql", "-qoout"], ["--outp=out", "sql"], ["-o", "out", "--", "sql"]],
)
def test_each_way_to_give_a_flag(arguments):
    put(SOURCES)
    succeeds(*arguments)
    assert actions() == ACTIONS


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--dry-run=yes", "--dry-run takes no value"),
        ("--output", "--output needs a value"),
        ("-o", "-o needs a value"),
        ("--nothing", "unknown flag --nothing"),
        ("--default", "unknown flag --default"),
        ("-qZ", "unknown flag -Z"),
    ],
)
def test_a_wrong_flag_is_named(flag, message):
    done = run("sql", flag)
    assert done.returncode == 2 and message in done.stderr
