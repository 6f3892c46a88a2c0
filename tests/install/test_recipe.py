"""The workflow that docs/ci.md gives to users, and our own."""

import json
import os
import re
import shutil

import pytest
import yaml
from support.program import ROOT
from systems.outcomes import RECORD

from .tools import SHOP, code_blocks, shell

[WORKFLOW] = [
    block for block in map(yaml.safe_load, code_blocks("docs/ci.md", "yaml")) if "jobs" in block
]
STEPS = WORKFLOW["jobs"]["convert"]["steps"]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


@pytest.fixture
def run_check(prefix, tmp_path):
    """In a repository whose project is up to date."""
    shutil.copytree(SHOP, tmp_path / "sql")
    (tmp_path / "sql/sql2sqlx.yaml").write_text("default-project: acme-shop\norder: flow\n")
    shell(prefix / "bin/sql2sqlx", "sql", "-o", "definitions", "--init-project", cwd=tmp_path)

    def run(status, **given):
        inputs = {name: each["default"] for name, each in ACTION["inputs"].items()} | given
        [step] = [step for step in ACTION["runs"]["steps"] if step["name"] == "Check"]
        values = {
            key: inputs[re.fullmatch(r"\${{ inputs.(\S+) }}", text)[1]]
            for key, text in step["env"].items()
        }
        path = f"{prefix / 'bin'}:{os.environ['PATH']}"
        shell(
            "bash",
            "-eo",
            "pipefail",
            "-c",
            step["run"],
            cwd=tmp_path,
            status=status,
            PATH=path,
            **values,
        )

    return run


def test_it_passes_a_project_that_is_up_to_date(run_check):
    [inputs] = [step["with"] for step in STEPS if step["uses"].startswith("OWNER/")]
    assert set(inputs) <= set(ACTION["inputs"])
    run_check(0, **inputs)


def test_an_input_is_never_taken_for_a_command(run_check, tmp_path):
    assert not any("${{" in step["run"] for step in ACTION["runs"]["steps"])
    run_check(2, sql="sql; touch ran")
    assert not (tmp_path / "ran").exists()


def test_it_fails_a_stale_project_and_leaves_the_files_to_upload(run_check, tmp_path):
    (tmp_path / "sql/new.sql").write_text("SELECT 1")
    run_check(1)
    given = {key: value for step in STEPS for key, value in step.get("with", {}).items()}
    assert "<html" in (tmp_path / given["path"]).read_text()
    [log] = json.loads((tmp_path / given["sarif_file"]).read_text())["runs"]
    places = [result["locations"][0]["physicalLocation"] for result in log["results"]]
    assert "sql/new.sql" in [place["artifactLocation"]["uri"] for place in places]


def test_our_workflow_runs_the_one_test_command():
    workflow = yaml.safe_load((ROOT / ".github/workflows/ci.yml").read_text())
    assert os.access(ROOT / workflow["jobs"]["test"]["steps"][-1]["run"], os.X_OK)


@pytest.mark.parametrize("job", ["test", "homebrew"])
def test_the_release_workflow_gives_the_portable_tests_their_record(job):
    """`make test-dist` runs those tests themselves."""
    jobs = yaml.safe_load((ROOT / ".github/workflows/release.yml").read_text())["jobs"]

    def path_of_outcomes(steps):
        inputs = [step.get("with", {}) for step in steps]
        [path] = [each["path"] for each in inputs if each.get("name") == "outcomes"]
        return ROOT / path

    assert path_of_outcomes(jobs["build"]["steps"]) == RECORD
    assert path_of_outcomes(jobs[job]["steps"]) == RECORD.parent
    assert jobs[job]["steps"][-1]["run"].endswith("pytest -q tests/systems")
    assert job in jobs["publish"]["needs"]
