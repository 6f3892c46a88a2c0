"""What only Windows has, tried from Linux through Wine. `make test-wine` runs these."""

import contextlib
import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from support.program import DEFAULTS, PROGRAM, read_files, run
from support.small_project import (
    ACTIONS,
    MANIFEST,
    SOURCES,
    TABLE,
    actions,
    manifest,
    put,
    succeeds,
)
from support.terminal import on_a_terminal

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")


def on_drive(path):
    return "Z:" + str(Path(path).absolute()).replace("/", "\\")


@pytest.fixture
def mount(tmp_path):
    """Gives a folder of the test's a drive letter, or a server and a share."""
    links = []

    def add(name, folder):
        Path(folder).mkdir(exist_ok=True)
        link = Path(os.environ["WINEPREFIX"], "dosdevices", name)
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(tmp_path / folder)
        links.append(link)

    yield add
    for link in links:
        link.unlink()


# ---- Paths ----


@pytest.mark.parametrize(
    "spell",
    [
        lambda name: f".\\{name}\\",
        lambda name: f"sql\\..\\{name}",
        lambda name: f"z:{name}",
        on_drive,
        lambda name: on_drive(name).lower()[:1] + on_drive(name)[1:],
        lambda name: on_drive(name)[2:],
        lambda name: "\\\\?\\" + on_drive(name),
    ],
    ids=["relative", "dots", "of a drive", "drive", "small drive", "no drive", "long form"],
)
def test_every_spelling_of_a_path_is_the_same_input(spell):
    put(SOURCES)
    succeeds(spell("sql"), "-o", spell("out"), "--report", "r\\report.json")
    assert actions() == ACTIONS and manifest()["inputs"] == ["../sql"]
    assert "\\\\" not in Path("r/report.json").read_text()
    succeeds("sql", "-o", "out", "--check")


@pytest.mark.parametrize(("name", "top"), [("unc/host/share", "//host/share"), ("q:", "Q:")])
def test_a_project_on_a_share_or_another_drive(mount, name, top):
    mount(name, "far")
    put(SOURCES)
    project = top.replace("/", "\\") + "\\"
    succeeds("sql", "-o", project + "definitions", "--init-project", "--verify", *DEFAULTS)
    assert actions("far/definitions") == ACTIONS and Path("far/workflow_settings.yaml").exists()
    # Wine traces a share back to the folder that it is on Z:.
    recorded = on_drive("sql").replace("\\", "/") if top == "Q:" else "../../sql"
    assert manifest("far/definitions")["inputs"] == [recorded]

    succeeds("sql", "-o", project + "definitions", "--check", *DEFAULTS)
    assert len(json.loads(succeeds("compile", project, "--json").stdout)["tables"]) == 2


@pytest.mark.parametrize("tasks", ["..\\plans\\tasks.yaml", None])
def test_settings_and_tasks_may_have_backslashes(tasks):
    put(SOURCES)
    put(
        {"tasks.yaml": "pipelines:\n- name: p\n  tasks:\n  - {name: b, sql: 'old\\b.sql'}"}, "plans"
    )
    overrides = "overrides:\n- path: 'old\\*.sql'\n  tags: [found]\n"
    put({"sql2sqlx.yaml": f"tasks: '{tasks or on_drive('plans/tasks.yaml')}'\n{overrides}"})
    succeeds("sql", "-o", "out")
    assert actions() == ["old/b.sqlx"] and "found" in Path("out/old/b.sqlx").read_text()


@pytest.mark.parametrize(
    ("flags", "settings", "expected"),
    [
        (["--exclude=old\\*.sql"], "{}", ["a.sqlx"]),
        ([], "exclude: ['old\\b.sql']", ["a.sqlx"]),
        (["--include=old\\*.sql"], "{}", ["old/b.sqlx"]),
        (["--include=[!a].s?l"], "{}", ["old/b.sqlx"]),
        (["--include=[]A-Za]*l"], "{}", ["a.sqlx"]),
        (["--include=[[:lower:]].sql"], "{}", ACTIONS),
    ],
)
def test_globs(flags, settings, expected):
    put(SOURCES | {"sql2sqlx.yaml": settings})
    succeeds("sql", "-o", "out", *flags)
    assert actions() == expected


def test_what_init_writes_of_a_name_with_brackets_matches_it():
    put(
        SOURCES
        | {"migrations/fix [1].sql": "DELETE d.a WHERE TRUE", "migrations/v.sql": "SELECT 1"}
    )
    succeeds("init", "sql", "--accept")
    assert "fix [[]1].sql" in Path("sql/sql2sqlx.yaml").read_text()
    run("sql", "-o", "out")
    assert actions() and not any("DELETE" in text for text in read_files(Path("out")).values())


@pytest.mark.parametrize(
    "settings",
    [
        "overrides:\n- in-order: ['y\\*.sql', 'x\\a.sql']",
        "questions:\n- {kind: order, ask: which, proposal: {}, answer: ['y\\*.sql', 'x\\a.sql']}",
    ],
)
def test_an_order_may_have_backslashes(settings):
    put({"x/a.sql": "DELETE d.t WHERE x = 1", "y/b.sql": "DELETE d.t WHERE x = 2"})
    put({"sql2sqlx.yaml": settings})
    succeeds("sql", "-o", "out")
    waits = [name for name, text in read_files(Path("out")).items() if "dependencies" in text]
    assert [name[0] for name in waits] == ["x"]


def test_a_questions_path_may_have_backslashes():
    put({"x/a.sql": "SELECT 1 AS x"})
    table = "{select-as: table, destination: d.t}"
    question = (
        f"{{kind: destination, ask: where, path: 'x\\a.sql', proposal: {table}, answer: yes}}"
    )
    put({"sql2sqlx.yaml": f"questions:\n- {question}"})
    succeeds("sql", "-o", "out")
    assert 'type: "table"' in Path("out/x/t.sqlx").read_text()


def test_a_backslash_before_a_closing_quote_is_named():
    put(SOURCES, "my sql")
    done = run('.\\my sql" -o out', "--dry-run")
    assert done.returncode == 2 and "a backslash before a closing quote" in done.stderr


@pytest.mark.parametrize(("drive", "folder"), [("v:", "V:\\sql"), ("w:", "sql")])
def test_init_gives_the_whole_path_of_a_file_that_shares_no_folder(mount, drive, folder):
    mount(drive, "drive")
    put(SOURCES)
    put(SOURCES, "drive/sql")
    put({"plans/t.yaml": "pipelines: [{name: p, tasks: [{name: a, sql: a.sql}]}]"}, "drive")
    done = succeeds("init", folder, f"--tasks={drive}\\plans\\t.yaml", "--dry-run", timeout=60)
    assert f"{drive.upper()}/plans/t.yaml" in done.stdout


def test_init_looks_for_no_scheduler_among_the_users(mount):
    mount("u:", "drive")
    dag = "from airflow import DAG\ndag = DAG('d')\n"
    put({"Users/me/sql/a.sql": "SELECT 1", "Users/dag.py": dag}, "drive")
    for is_found in (False, True):
        done = run("init", "U:\\Users\\me\\sql", "--dry-run")
        assert ("is an Airflow DAG" in done.stdout + done.stderr) == is_found
        put({"Users/me/dag.py": dag}, "drive")


def test_sarif_names_a_file_on_a_drive(tmp_path):
    put({"a.sql": "SELECT 1"})
    os.mkdir("elsewhere")
    succeeds(on_drive("sql"), "--dry-run", "--sarif=a.sarif", cwd="elsewhere")
    assert f'"file:///Z:{tmp_path}/sql/a.sql"' in Path("elsewhere/a.sarif").read_text()


@pytest.mark.parametrize("path", ["..\\package.json", "d\\..\\..\\package.json", "a.sqlx:stream"])
def test_a_manifest_cannot_lead_outside(path):
    put(SOURCES)
    succeeds("sql", "-o", "out")
    listed = manifest()
    listed["files"][path] = {"source": "", "hash": "fnv1a64:85944171f73967e8"}
    put({"package.json": "foobar", f"out/{MANIFEST}": json.dumps(listed)}, ".")
    assert run("sql", "-o", "out", "--force").returncode == 2
    assert Path("package.json").read_text() == "foobar"


def test_a_project_cannot_require_a_file_outside():
    put(SOURCES | {"../outside.js": "module.exports = 1;"})
    succeeds("sql", "-o", "p/definitions", "--init-project", *DEFAULTS)
    put({"x.js": 'require("definitions\\\\..\\\\..\\\\outside.js");'}, "p/definitions")
    assert run("compile", "p").returncode == 1


# ---- Names that Windows cannot have ----


def test_tables_with_such_names_get_other_files():
    names = ["CON", "nul", "Com1", "`a:b`"]
    put({"a.sql": "".join(TABLE.format(name, 1) for name in names)})
    succeeds("sql", "-o", "out")
    assert actions() == ["_CON.sqlx", "_Com1.sqlx", "_nul.sqlx", "a_b.sqlx"]


@pytest.mark.parametrize("name", ["nul.sql", "con/a.sql", "dot./a.sql", "aux.v1/a.sql", "a:b.sql"])
def test_a_source_with_such_a_name_is_converted_or_named(name):
    put({name: TABLE.format("t", 1)})
    done = run("sql", "-o", "out")
    if done.returncode:
        assert name.split("/")[0] in done.stderr
    else:
        assert len(actions()) == 1


@pytest.mark.parametrize("name", ["CON", "nul.json", "a:b", "ab:c", "out.", "out ", "a?"])
@pytest.mark.parametrize("flag", ["-o", "--report"])
def test_no_output_gets_such_a_name(flag, name):
    put(SOURCES)
    done = run("sql", flag, f"x\\{name}", *(["--dry-run"] if flag != "-o" else []))
    assert done.returncode == 2 and "Windows allows no such name" in done.stderr
    assert read_files(Path("x"), "*") == {}


def test_a_report_may_go_to_nul():
    put(SOURCES)
    succeeds("sql", "--dry-run", "--report", "NUL")
    assert os.listdir() == ["sql"]


# ---- The console, and commands to type ----


def test_the_console_shows_colour_carets_and_any_script():
    put({"é.sql": "SELECT 'Ж', 'no end"})
    shown = on_a_terminal("sql", "--dry-run", "-v")
    assert "é.sql" in shown and "Ж" in shown and "^" in shown and "\x1b[" in shown


def test_a_pipe_gets_no_colour():
    put({"a.sql": "SELECT 'no end"})
    assert "\x1b" not in run("sql", "--dry-run").stderr


def test_the_next_step_runs_in_cmd():
    put(SOURCES, "it's my sql")
    said = succeeds("it's my sql", "-o", "p\\definitions", "--init-project", "--tags=a,b").stderr
    (command,) = re.findall(r"(?m)^Next: sql2sqlx (.*)$", said)
    assert command.startswith('verify "it\'s my sql"')

    Path("next.bat").write_text(f"@{on_drive(os.environ['SQL2SQLX_EXE'])} {command}\r\n")
    done = subprocess.run(["wine", "cmd", "/c", "next.bat"], capture_output=True, text=True)
    assert done.returncode == 0 and "2 " in done.stdout + done.stderr


# ---- Files that another program has open ----


@contextlib.contextmanager
def held_open(path):
    """cmd.exe holds the file that its output goes to, until it has read a line."""
    Path("hold.bat").write_text("@echo held>&2\r\n@set /p line=\r\n")
    command = ["wine", "cmd", "/c", f"call hold.bat >>{path}"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as holder:
        assert holder.stderr.readline().strip() == b"held"
        yield
        holder.communicate(b"done\r\n")


def test_a_run_waits_for_the_lock():
    put(SOURCES)
    os.mkdir("out")
    with held_open("out\\.sql2sqlx-lock"):
        waiting = subprocess.Popen([PROGRAM, "sql", "-o", "out", "-q"])
        with pytest.raises(subprocess.TimeoutExpired):
            waiting.wait(3)
        assert actions() == []
    assert waiting.wait() == 0 and sorted(os.listdir("out")) == [MANIFEST, "a.sqlx", "old"]


def test_a_file_in_use_stays_whole_and_the_next_run_repairs():
    put(SOURCES)
    succeeds("sql", "-o", "out")
    before = read_files(Path("out"), "*")
    with held_open("out\\a.sqlx"):
        done = run("sql", "-o", "out", "--overwrite", "--tags=x")
        assert done.returncode == 2 and "out/a.sqlx" in done.stderr
        after = read_files(Path("out"), "*")
    assert list(after) == list(before) and after["a.sqlx"] == before["a.sqlx"]

    succeeds("sql", "-o", "out", "--overwrite")
    assert read_files(Path("out"), "*") == before
