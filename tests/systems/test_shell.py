"""A command that the program proposes means what it should in the system's own shell."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.program import IS_FOR_WINDOWS, IS_UNDER_WINE, PROGRAM, ROOT
from support.small_project import ACTIONS, SOURCES, actions, put, succeeds

pytestmark = [
    pytest.mark.usefixtures("in_an_empty_folder"),
    pytest.mark.skipif(IS_UNDER_WINE and sys.platform == "win32", reason="Wine has no PowerShell"),
]
NAMES = [
    "my sql",
    "it's",
    "$HOME `x",
    "$it's",
    "a;b & (c) {d} @e #f, [g]",
    "“curly” „low",
    "$it’s ‘curly‚ ‛",
    "%PATH%",
    "日本",
]


def run_in_the_shell(command):
    program = Path(shutil.which(PROGRAM))
    variables = os.environ | {"PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}"}
    if not IS_FOR_WINDOWS:
        return subprocess.run(["sh", "-c", command], env=variables)

    # Under Wine the program is started by PowerShell for Linux, which reads a command the same way.
    powershell = ROOT / "build/tools/powershell/bin/pwsh" if IS_UNDER_WINE else "powershell"
    variables |= {"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1", "POWERSHELL_TELEMETRY_OPTOUT": "1"}
    Path("next.ps1").write_text(f"{command}\nexit $LASTEXITCODE", encoding="utf-8-sig")
    flags = ["-NoProfile", "-ExecutionPolicy", "Bypass", "-File"]
    return subprocess.run([powershell, *flags, "next.ps1"], env=variables)


@pytest.mark.parametrize("name", NAMES)
def test_the_next_step_takes_a_folder_of_any_name(name):
    put(SOURCES, name)
    said = succeeds(name, "--dry-run", "--html=review.html", "--tags=a,b").stderr
    (command,) = re.findall(r"(?m)^Next: (.*)$", said)

    assert run_in_the_shell(command).returncode == 0
    assert actions("definitions") == ACTIONS
    assert 'tags: ["a", "b"]' in Path("definitions/a.sqlx").read_text(encoding="utf-8")
