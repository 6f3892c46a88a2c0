"""Install conda-forge's Python for Windows in a folder, to run under Wine. Needs py-rattler."""

import asyncio
import sys
import tempfile
from pathlib import Path

import rattler

WINDOWS = rattler.Platform("win-64")
WINDOWS_10 = rattler.GenericVirtualPackage(
    rattler.PackageName("__win"), rattler.Version("10"), rattler.BuildString("0")
)


async def fetch(prefix: str, packages: list[str], cache: Path) -> None:
    records = await rattler.solve(
        ["conda-forge"],
        packages,
        gateway=rattler.Gateway(cache_dir=cache),
        platforms=[WINDOWS, "noarch"],
        virtual_packages=[WINDOWS_10],
    )
    await rattler.install(records, prefix, cache_dir=cache, platform=WINDOWS, show_progress=False)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit("usage: fetch_windows_python.py FOLDER PACKAGE...")
    with tempfile.TemporaryDirectory() as cache:
        asyncio.run(fetch(sys.argv[1], sys.argv[2:], Path(cache)))
