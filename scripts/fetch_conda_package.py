"""Install a program of conda-forge's in a folder, with no need of conda. Needs py-rattler."""

import asyncio
import platform
import sys
import tempfile
from pathlib import Path

# The releases that the tests run with.
RELEASES = {
    "quickjs": "2025.09.13",
    "opentofu": "1.11.5",
    "actionlint": "1.7.12",
    "powershell": "7.6.6",
}


async def fetch(package: str, prefix: str, cache: Path) -> None:
    import rattler

    found = await rattler.Gateway(cache_dir=cache).query(
        ["conda-forge"], [rattler.Platform.current()], [package], recursive=False
    )
    builds = [record for records in found for record in records]
    if not builds:
        raise LookupError(f"it has no build for {platform.system()} on {platform.machine()}")
    newest = max(builds, key=lambda record: record.build_number)
    await rattler.install([newest], prefix, cache_dir=cache, show_progress=False)


def main() -> int:
    if len(sys.argv) != 3 or sys.argv[1] not in RELEASES:
        print(f"usage: fetch_conda_package.py {'|'.join(RELEASES)} FOLDER", file=sys.stderr)
        return 2

    name, folder = sys.argv[1:]
    package = f"{name} =={RELEASES[name]}"
    try:
        with tempfile.TemporaryDirectory() as cache:
            asyncio.run(fetch(package, folder, Path(cache)))
    except Exception as error:  # rattler's errors have no common base.
        print(f"Cannot fetch {package} from conda-forge: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
