"""What a write promises, by the calls of each system. tests/test_output.py has more, for Linux."""

import os
import shutil
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.program import not_under_wine, read_files, run
from support.small_project import ACTIONS, MANIFEST, SOURCES, TABLE, actions, put, succeeds

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")


@pytest.fixture
def written():
    put(SOURCES)
    succeeds("sql", "-o", "out")


def tree(folder="out"):
    return read_files(Path(folder), "*")


def test_a_rewrite_replaces_and_removes_and_leaves_no_draft(written):
    shutil.rmtree("sql/old")
    put({"a.sql": TABLE.format("a", 2)})
    succeeds("sql", "-o", "out", "--overwrite")
    assert sorted(os.listdir("out")) == [MANIFEST, "a.sqlx"] and "SELECT 2" in tree()["a.sqlx"]


@not_under_wine("no call ignores the attribute")
def test_read_only_files_are_replaced_and_removed(written):
    for name in ACTIONS:
        Path("out", name).chmod(stat.S_IREAD)
    shutil.rmtree("sql/old")
    succeeds("sql", "-o", "out", "--overwrite", "--tags=x")
    assert actions() == ["a.sqlx"] and "tags" in tree()["a.sqlx"]


def test_an_edit_stops_the_whole_write(written):
    put({"old/b.sqlx": "mine"}, "out")
    before = tree()
    assert run("sql", "-o", "out", "--overwrite", "--tags=x").returncode == 2
    assert tree() == before


def test_a_persons_file_in_another_case_is_never_replaced(written):
    put({"C.sqlx": "mine"}, "out")
    put({"c.sql": TABLE.format("c", 1)})
    run("sql", "-o", "out", "--overwrite")
    assert tree()["C.sqlx"] == "mine"


def test_what_a_file_manager_leaves_is_passed_over(written):
    litter = {".DS_Store": "\0", "desktop.ini": "\0", "old/Thumbs.db": "\0"}
    put(litter | {"._a.sql": "\0"})
    put(litter, "out")
    succeeds("sql", "-o", "out", "--overwrite")
    succeeds("sql", "-o", "out", "--check")
    assert actions() == ACTIONS


def test_runs_at_the_same_time_leave_the_tree_of_one():
    put({"many.sql": "".join(TABLE.format(f"t{i}", i) for i in range(200))})
    tags = [f"--tags=t{i}" for i in range(4)]
    with ThreadPoolExecutor(len(tags)) as pool:
        list(pool.map(lambda tag: succeeds("sql", "-o", "out", "--overwrite", tag), tags))

    assert len(tree()) == 201
    statuses = [run("sql", "-o", "out", "--check", tag).returncode for tag in tags]
    assert sorted(statuses) == [0, 1, 1, 1]


def make_junction(target, link):
    subprocess.run(["cmd", "/c", "mklink", "/j", link, target], check=True)


@not_under_wine("there are neither symlinks nor junctions")
@pytest.mark.parametrize(
    "make_link", [os.symlink, make_junction] if sys.platform == "win32" else [os.symlink]
)
@pytest.mark.parametrize("is_stale", [False, True])
def test_no_link_to_a_folder_is_followed(written, make_link, is_stale):
    os.rename("out/old", "outside")
    make_link(Path("outside").absolute(), Path("out/old"))
    before = tree("outside")
    if is_stale:
        shutil.rmtree("sql/old")

    done = run("sql", "-o", "out", "--force", "--tags=x")
    assert done.returncode == (0 if is_stale else 2)
    assert tree("outside") == before
