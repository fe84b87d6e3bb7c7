"""Builds the projects of examples/downstream with the tools that built tensim."""

import os
import re
import subprocess
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["TENSIM_BUILD"]).resolve()
SQUARES = "squares: " + " ".join(str(root * root) for root in range(16))


def assert_all_ran(output):
    """Of `ctest --verbose`: the runtime's kernel, the SystemC bench and the program's job."""
    assert SQUARES in output and "the packer wrote" in output and "PASS" in output


def run(*command, status=0, **options):
    result = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options
    )
    assert result.returncode == status, result.stdout
    return result.stdout


def setting(name):
    found = re.search(rf"^{name}:\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)
    return found[1] if found else ""


def configure_command(project, build, **settings):
    tools = ("CMAKE_CXX_COMPILER", "CMAKE_CXX_COMPILER_LAUNCHER", "CMAKE_CXX_LINKER_LAUNCHER")
    settings = {name: setting(name) for name in (*tools, "CMAKE_CXX_FLAGS")} | settings
    definitions = [f"-D{name}={value}" for name, value in settings.items()]
    return ["cmake", "-G", "Ninja", "-S", project, "-B", build, *definitions]
