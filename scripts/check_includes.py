"""Check that each folder under src/ includes only the folders that docs/architecture.md allows."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def allowed_folders() -> dict[str, set[str]]:
    """The table's first and last columns, so that the page cannot drift from the code."""
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\| `(\w+)/` \|.*\|(.*)\|$", page)
    return {folder: {folder, *re.findall(r"[\w.]+", others)} for folder, others in rows}


def violations(allowed: dict[str, set[str]]) -> Iterator[str]:
    for path in sorted(ROOT.glob("src/*/*.[ch]")):
        name, folder = path.relative_to(ROOT), path.parent.name
        if folder not in allowed:
            yield f"{name}: docs/architecture.md has no row for {folder}/"
            continue
        for header in re.findall(r'#include "(.*)"', path.read_text(encoding="utf-8")):
            if header.split("/")[0] not in allowed[folder]:
                yield f"{name}: {folder}/ may not include {header}"


def main() -> int:
    found = list(violations(allowed_folders()))
    for line in found:
        print(line)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
