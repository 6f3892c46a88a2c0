"""Two tables, and short ways to convert them in the working folder."""

import json
from pathlib import Path

from support.program import read_files, run, write_files

TABLE = "CREATE OR REPLACE TABLE d.{} AS SELECT {} AS x;\n"
MANIFEST = ".sql2sqlx-manifest.json"
SOURCES = {"a.sql": TABLE.format("a", 1), "old/b.sql": TABLE.format("b", "(FROM d.a)")}
ACTIONS = ["a.sqlx", "old/b.sqlx"]


def put(files, folder="sql"):
    write_files(Path(folder), files)


def succeeds(*arguments, **options):
    done = run(*arguments, **options)
    assert done.returncode == 0, done.stderr
    return done


def actions(folder="out"):
    return list(read_files(Path(folder)))


def manifest(folder="out"):
    return json.loads(Path(folder, MANIFEST).read_bytes())
