"""Puts the binary into the wheel. WHEEL_BINARY names one that was built for WHEEL_TARGET, such as linux/amd64.

The licences of what it links must lie beside it, as scripts/licences.sh prints them.
"""

import os
import re
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The binary is static, so it runs with any C library.
PLATFORMS = {
    "linux/amd64": "manylinux2014_x86_64.musllinux_1_1_x86_64",
    "linux/arm64": "manylinux2014_aarch64.musllinux_1_1_aarch64",
    "darwin/amd64": "macosx_12_0_x86_64",
    "darwin/arm64": "macosx_12_0_arm64",
    "windows/amd64": "win_amd64",
}


def version() -> str:
    """Spells Git's description of the checkout as Python's packaging wants it."""
    git = ["git", "describe", "--tags", "--always", "--dirty"]
    described = subprocess.run(git, cwd=Path(__file__).parent, capture_output=True, text=True, check=False).stdout.strip()
    tag = re.match(r"v?(\d+(?:\.\d+)+)", described)
    rest = re.findall(r"[A-Za-z0-9]+", described[tag.end() :] if tag else described)
    return (tag[1] if tag else "0") + ("+" + ".".join(rest) if rest else "")


class Hook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        build_data["extra_metadata"][str(Path(self.root, "..", "LICENSE").resolve())] = "LICENSE"
        if "WHEEL_BINARY" in os.environ:  # Without it the package uses the evolane on the PATH.
            binary = Path(os.environ["WHEEL_BINARY"]).resolve(strict=True)
            build_data["shared_scripts"][str(binary)] = binary.name
            licences = binary.with_name("THIRD_PARTY_LICENSES")
            build_data["extra_metadata"][str(licences.resolve(strict=True))] = licences.name
            build_data["pure_python"], build_data["tag"] = False, "py3-none-" + PLATFORMS[os.environ["WHEEL_TARGET"]]
