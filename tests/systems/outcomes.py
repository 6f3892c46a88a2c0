"""Runs of every command, and all that they print and write.

As a program, it records the outcomes of $SQL2SQLX, which every other system must then give too.
"""

import json
import re
import subprocess
import tempfile
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from support.corpus import read_cases
from support.jobs import daily, query
from support.program import DEFAULTS, EVERY_OPT_IN, PROGRAM, ROOT, read_files, write_files

RECORD = ROOT / "build/outcomes.json"
TIMINGS = re.compile(r'\d+\.\d+ s\)|"elapsed_seconds": ?[-+.e\d]+')
# Each is quoted for the system's own shell, and test_shell.py runs them there.
COMMANDS_TO_TYPE = re.compile(r"(?m)^(Next: | +)sql2sqlx .*$")
CONVERT = ["sql", "-o", "p/definitions", "--init-project", "--report", "report.json"]


@dataclass
class Scenario:
    files: dict
    commands: list

    def outcome(self, folder):
        # `init` looks for a scheduler in the folders above, up to the top of a repository.
        write_files(folder, self.files | {".git": ""})
        found = {}
        for command in self.commands:
            done = subprocess.run([PROGRAM, *command], cwd=folder, input=b"", capture_output=True)
            printed = (done.stdout + done.stderr).decode(errors="backslashreplace")
            assert done.returncode in (0, 1), f"{command}\n{printed}"
            found[" ".join(command)] = f"{done.returncode}\n{COMMANDS_TO_TYPE.sub('', printed)}"

        found |= read_files(folder, "*")
        return {name: TIMINGS.sub("", text) for name, text in found.items()}


def of_a_case(case):
    files = {f"sql/{name}": text for name, text in case.given("file")} | dict(case.given("beside"))
    return Scenario(files, [[*CONVERT, *case.flags]])


def of_a_folder(folder, *flags):
    flags = [*DEFAULTS, *flags]
    commands = [
        [*CONVERT, "--html=review.html", "--sarif=sarif.json", "-v", *flags],
        ["verify", "sql", "p", "--json", *flags],
        ["compile", "p", "--json"],
        ["plan", "p"],
        ["lint", "p"],
        ["graph", "sql"],
        ["init", "sql", "--accept"],
    ]
    return Scenario(read_files(ROOT / folder, "*.sql", "sql/"), commands)


def of_a_schedule(zone):
    files = read_files(ROOT / "examples/bikes", "*")
    files["tasks.yaml"] = files["tasks.yaml"].replace(
        "    tasks:", f"    timezone: {zone}\n    tasks:"
    )
    flags = ["--tasks=tasks.yaml", "--idiomatic", *DEFAULTS]
    commands = [
        [*CONVERT, *flags],
        ["rehearse", "sql", "p", "--schema-suffix=try", "--run=2024-07-31", "-o", "try", *flags],
        ["lineage", "p", "--json"],
        ["sql", "-o", "parts", "--split-by=dataset", *flags],
    ]
    return Scenario(files, commands)


def of_a_history():
    files, jobs = {}, []
    for number in range(20):
        sql = f"SELECT id, {number} AS n FROM mart.t{number // 2}"
        files[f"sql/q{number}.sql"] = sql
        delay = timedelta(minutes=number // 2)
        jobs += [query(at + delay, sql, f"mart.t{number + 1}") for at in daily(30)]

    files["jobs.json"] = json.dumps(jobs)
    return Scenario(files, [["init", "sql", "--jobs-history=jobs.json", "--timezone=Asia/Tokyo"]])


def of_the_exports():
    files = read_files(ROOT / "tests/exports", "*")
    return Scenario(files, [["import", *files, "-o", "sql", "--default-project=acme"], CONVERT])


def all_scenarios():
    found = {f"{case.path.stem}: {case.title}": of_a_case(case) for case in read_cases()}
    for folder in ("examples/shop", "examples/bikes/sql", "tests/estates"):
        found[folder] = of_a_folder(folder)
        found[f"{folder}, idiomatic"] = of_a_folder(
            folder, "--idiomatic", "--order=flow", *EVERY_OPT_IN
        )
    for zone in ("UTC", "Europe/Paris", "Asia/Kolkata", "America/Santiago"):
        found[f"a schedule in {zone}"] = of_a_schedule(zone)

    return found | {
        "job history": of_a_history(),
        "exports": of_the_exports(),
        "explain": Scenario({}, [["explain"]]),
    }


def main():
    outcomes = {}
    for name, scenario in all_scenarios().items():
        with tempfile.TemporaryDirectory() as folder:
            outcomes[name] = scenario.outcome(Path(folder))
    RECORD.write_text(json.dumps(outcomes))


if __name__ == "__main__":
    main()
