"""Names of files: in any script, long, or the same but for case, which Windows and macOS ignore."""

import json
import os
import sys
import unicodedata
from pathlib import Path

import pytest
from support.program import DEFAULTS, IS_FOR_WINDOWS, read_files, run
from support.small_project import SOURCES, TABLE, actions, manifest, put, succeeds

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")


def test_names_are_unicode():
    put({"日本/é 😀.sql": TABLE.format("a", "{{ x }}")}, "вход")
    succeeds("вход", "-o", "έξοδος", "--report=отчёт.json", "--placeholders=jinja", "--var=x='😀'")
    assert manifest("έξοδος")["files"]["日本/a.sqlx"]["source"] == "日本/é 😀.sql"
    assert json.loads(Path("отчёт.json").read_bytes())["variables"] == {"x": "'😀'"}
    succeeds("init", "вход", "-o", "вход/設定.yaml")
    assert Path("вход/設定.yaml").exists()


def test_paths_may_be_long():
    deep = "/".join(["f" * 100] * 4)
    put({f"{deep}/a.sql": TABLE.format("a", 1)}, deep)
    succeeds(deep, "-o", f"out/{deep}/definitions", "--init-project", "--verify", *DEFAULTS)
    assert actions() == [f"{deep}/definitions/{deep}/a.sqlx"]


def test_tables_that_differ_in_case_get_a_file_each():
    put({"a.sql": TABLE.format("t", 1) + TABLE.format("T", 2)})
    succeeds("sql", "-o", "out")
    assert len({name.lower() for name in actions()}) == 2


@pytest.mark.parametrize("folders", [("sales", "Sales"), ("é", "É")])
@pytest.mark.parametrize("second", ["t", "u"])
def test_folders_that_differ_in_case_lose_nothing(folders, second):
    put({f"{folders[0]} x/a.sql": "CREATE OR REPLACE TABLE d.t AS SELECT 1 AS x"})
    put({f"{folders[1]}_x/b.sql": f"CREATE OR REPLACE TABLE e.{second} AS SELECT 2 AS x"})
    for flag in ("--overwrite", "--overwrite", "--check"):
        succeeds("sql", "-o", "out", "--layout=source", flag)
        assert len(actions()) == 2


@pytest.mark.parametrize(("old", "new"), [("sales", "Sales"), ("é", "É")])
@pytest.mark.parametrize("others", [{}, {"notes.txt": "mine"}])
def test_a_folder_that_changes_only_its_case(old, new, others):
    put({f"{old}/a.sql": TABLE.format("a", 1)})
    succeeds("sql", "-o", "out", "--no-annotate" if others else "-q")
    put(others, f"out/{old}")
    # In two steps, as Wine takes a change of case for no change.
    Path("sql", old).rename("sql/between").rename(f"sql/{new}")

    ignores_case = IS_FOR_WINDOWS or os.path.exists("SQL")
    keeps_its_name = others and ignores_case
    for flag in ("--overwrite", "--overwrite", "--check"):
        succeeds("sql", "-o", "out", flag)
        assert actions() == [f"{old if keeps_its_name else new}/a.sqlx"]


def test_a_pipeline_that_changes_only_its_case_keeps_its_files():
    put(SOURCES)
    tasks = "[{name: a, sql: a.sql}, {name: b, sql: old/b.sql, after: [a]}]"
    counts = []
    for name in ("daily", "Daily"):
        put({"tasks.yaml": f"pipelines:\n- name: {name}\n  schedule: 0 3 * * *\n  tasks: {tasks}"})
        flags = ["--tasks=sql/tasks.yaml", "--init-project", *DEFAULTS]
        succeeds("sql", "-o", "definitions", "--overwrite", *flags)
        succeeds("sql", "-o", "definitions", "--check", *flags)
        counts.append(len(read_files(Path("deploy"), "*")))
    assert counts[0] == counts[1] > 0


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("exclude: [Old]", "matches no file"),
        ("overrides: [{path: old/B.sql, disabled: true}]", "matches no file"),
        ("tasks: tasks.yaml", "the input has no file Old/b.sql; did you mean 'old/b.sql'?"),
    ],
)
def test_a_path_in_the_wrong_case_is_refused(settings, message):
    tasks = "pipelines: [{name: p, tasks: [{name: b, sql: Old/b.sql}]}]"
    put(SOURCES | {"sql2sqlx.yaml": settings})
    if "tasks" in settings:
        put({"tasks.yaml": tasks})

    done = run("sql", "-o", "out")
    assert done.returncode == 2 and message in done.stderr


def test_an_accent_is_recorded_as_git_would_commit_it():
    apart = unicodedata.normalize("NFD", "é/é.sql")
    put({apart: TABLE.format("a", 1)})
    succeeds("sql", "-o", "out")
    succeeds("sql", "-o", "out", "--check")
    (entry,) = manifest()["files"].values()
    assert entry["source"] == ("é/é.sql" if sys.platform == "darwin" else apart)
