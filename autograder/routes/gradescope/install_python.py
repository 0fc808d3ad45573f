"""Install a Python from conda-forge into a folder of its own: `install_python.py 3.13 FOLDER`.

`setup.sh` runs this on the system's Python, before any of the kit can be imported.
"""

import asyncio
import os
import sys

import rattler


async def install(version: str, folder: str) -> None:
    packages = await rattler.solve(
        ["conda-forge"],
        [f"python {version}.*", f"python_abi {version}.* *_cp{version.replace('.', '')}"],
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(packages, folder, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(*sys.argv[1:]))
    os._exit(0)  # rattler's threads sometimes abort an ordinary exit
