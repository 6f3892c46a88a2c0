"""Runs the program as a user would."""

import json
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("SQL2SQLX", str(ROOT / "build/sql2sqlx"))
IS_UNDER_WINE = "SQL2SQLX_UNDER_WINE" in os.environ
IS_FOR_WINDOWS = IS_UNDER_WINE or sys.platform == "win32"
DEFAULTS = ["--default-project", "proj", "--default-dataset", "main"]
EVERY_OPT_IN = [
    "--insert-strategy=incremental",
    "--merge-strategy=incremental-when-safe",
    "--plain-create=declaration",
    "--if-not-exists=table",
    "--declare-external",
]


def not_under_wine(reason):
    return pytest.mark.skipif(IS_UNDER_WINE, reason=f"under Wine, {reason}")


def run(*arguments, **options):
    options.setdefault("stdout", subprocess.PIPE)
    command = [PROGRAM, *map(str, arguments)]
    done = subprocess.run(command, stderr=subprocess.PIPE, encoding="utf-8", **options)
    # A sanitizer exits with 1 too, so its report must be looked for.
    assert done.returncode in (0, 1, 2) and "Sanitizer" not in done.stderr, done.stderr
    assert "runtime error" not in done.stderr, done.stderr
    assert not re.search(r"(?m)^wine: ", done.stderr), done.stderr
    return done


@cache
def has_compiler():
    with tempfile.TemporaryDirectory() as empty:
        return "install QuickJS" not in run("compile", empty).stderr


def require_compiler():
    """A test that cannot make all of its checks must not pass."""
    if not has_compiler():
        pytest.skip("built without QuickJS")


def write_files(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def read_files(folder, pattern="*.sqlx", prefix=""):
    paths = [path for path in folder.rglob(pattern) if path.is_file()]
    # Not by the paths themselves, whose order ignores case on Windows.
    paths.sort(key=lambda path: path.parts)
    return {prefix + p.relative_to(folder).as_posix(): p.read_bytes().decode() for p in paths}


def read_definitions(folder):
    return read_files(folder) | read_files(folder / "sources", "*.js", "sources/")


@dataclass
class Conversion:
    sources: Path
    definitions: Path
    report: dict
    flags: tuple
    scratch: Path

    def verify(self, *flags):
        return run("verify", self.sources, self.definitions, *self.flags, *flags, cwd=self.scratch)

    @property
    def files(self):
        return read_definitions(self.definitions)

    @property
    def codes(self):
        return [warning["code"] for warning in self.report["warnings"]]


def convert(scratch, sources, *flags, differs=False):
    """`sources` is a folder, or paths and their content. `verify` must agree with `differs`.

    A project that lacks a file, or holds an action, always differs from its source.
    """
    require_compiler()
    if not isinstance(sources, Path):
        sources = write_files(scratch / "sql", sources)
    definitions, report = scratch / "project/definitions", scratch / "report.json"
    done = run(sources, "-o", definitions, "--report", report, *flags, cwd=scratch)
    assert done.returncode != 2, done.stderr
    found = json.loads(report.read_text(encoding="utf-8"))
    conversion = Conversion(sources, definitions, found, flags, scratch)
    verdict = conversion.verify()
    expected = bool(differs or found["failures"] or found["held"])
    assert verdict.returncode == expected, verdict.stdout + verdict.stderr
    return conversion


def report_of(scratch, sources, *flags):
    """Converts without writing any SQLX."""
    sources, report = write_files(scratch / "sql", sources), scratch / "report.json"
    done = run(sources, "--dry-run", "--report", report, *flags, cwd=scratch)
    assert done.returncode != 2, done.stderr
    return json.loads(report.read_text(encoding="utf-8"))


def all_codes():
    return [line.split()[1] for line in run("explain").stdout.splitlines()]


def lint_codes():
    """Those whose example is a Dataform project."""
    return [code for code in all_codes() if "-- file: definitions/" in run("explain", code).stdout]
