"""tests/syntax/valid.sql must parse; each line of invalid.txt must not, for the reason given."""

import pytest
from support.program import ROOT, report_of

SYNTAX = ROOT / "tests/syntax"
INVALID = [line.rsplit("  => ", 1) for line in (SYNTAX / "invalid.txt").read_text().splitlines()]


def syntax_errors(report):
    return [w["message"] for w in report["warnings"] if w["code"] == "UNPARSED_STATEMENT"]


def test_valid_statements_parse(tmp_path):
    report = report_of(tmp_path, {"valid.sql": (SYNTAX / "valid.sql").read_text()})
    assert (syntax_errors(report), report["failures"]) == ([], {})
    assert report["statements"] > 100


@pytest.mark.parametrize(("sql", "error"), INVALID, ids=[sql for sql, _ in INVALID])
def test_invalid_statements_say_what_was_expected(tmp_path, sql, error):
    assert f"At line 1, {error}. " in syntax_errors(report_of(tmp_path, {"a.sql": sql}))[0]


def test_no_prefix_of_valid_sql_crashes(tmp_path):
    statements = (SYNTAX / "valid.sql").read_text().split(";\n")
    cuts = {s[:at] for s in statements for at in range(len(s)) if not s[at].isalnum()}
    sources = {f"{i}.sql": sql for i, sql in enumerate(sorted(cuts))}
    flags = ["--insert-strategy=incremental", "--merge-strategy=incremental-when-safe"]
    assert report_of(tmp_path, sources, *flags)["files_read"] == len(cuts)
