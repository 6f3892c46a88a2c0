"""Build the program alone for other systems, quickly, into build/cross/TARGET."""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from targets import TARGETS, Target

ROOT = Path(__file__).resolve().parents[1]
# Only its clang is told not to optimise, or zig would compile a second runtime, for debugging.
QUICK_FLAGS = "-O2 -Xclang -O0"


def run(*command: str | Path) -> None:
    """Shows the output only of a command that fails."""
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode:
        sys.exit(f"{done.stdout}\nFailed: {shlex.join(map(str, command))}")


def build(target: Target, folder: Path, flags: str, *goals: str) -> None:
    print(f"Building {folder.relative_to(ROOT)}", flush=True)
    # Or ccache would start zig a second time for each file, which adds a third to a cold build.
    os.environ.setdefault("CCACHE_DEPEND", "1")
    options = [
        f"-DCMAKE_TOOLCHAIN_FILE={ROOT / 'cmake/Zig.cmake'}",
        f"-DSQL2SQLX_TRIPLE={target.triple}",
        f"-DCMAKE_C_FLAGS_RELEASE={flags}",
        f"-DCMAKE_C_COMPILER_LAUNCHER={shutil.which('ccache') or ''}",
        *shlex.split(os.environ.get("CMAKE_FLAGS", "")),
    ]
    run("cmake", "-S", ROOT, "-B", folder, "-G", "Ninja", *options)
    # Every warning and error is shown, and no progress.
    if subprocess.run(["ninja", "-C", folder, "-k", "0", "--quiet", *goals]).returncode:
        sys.exit(f"The build for {target.name} failed.")


def chosen_targets(description: str | None) -> list[Target]:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help="all, if none is named")
    names = parser.parse_args().targets or list(TARGETS)
    for name in names:
        if name not in TARGETS:
            parser.error(f"no target is called {name}; choose from {', '.join(TARGETS)}")
    return [TARGETS[name] for name in names]


if __name__ == "__main__":
    for target in chosen_targets(__doc__):
        build(target, ROOT / "build/cross" / target.name, QUICK_FLAGS, "sql2sqlx")
