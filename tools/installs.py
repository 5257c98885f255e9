"""Install the package in each supported way, outside the checkout, and use it.

Each way gets a clean environment, and runs the command and the Python example of the README. The
git URL installs the last commit.
"""

import json
import math
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WAYS = [
    "wheel",
    "source archive",
    "git URL",
    "read-only folder",
    "oldest dependencies",
    "Python 3.15",
]
# root writes to read-only folders unless it gives up this capability.
AS_A_USER = (
    ["setpriv", "--bounding-set=-dac_override"] if os.name == "posix" and os.getuid() == 0 else []
)


def build(scratch: Path, kind: str) -> Path:
    """Build the source archive, then the wheel from it, so that a file left out is noticed."""
    subprocess.run(["uv", "build", "-q", "--out-dir", scratch / "dist", ROOT], check=True)
    return next((scratch / "dist").glob(kind))


def install(way: str, scratch: Path) -> Path:
    environment = scratch / "environment"
    python = way.removeprefix("Python ") if way.startswith("Python ") else sys.executable
    subprocess.run(["uv", "venv", "-q", "--python", python, environment], check=True)
    if way == "git URL":
        wanted = [f"git+{ROOT.as_uri()}"]
    else:
        wanted = [str(build(scratch, "*.tar.gz" if way == "source archive" else "*.whl"))]
    if way == "oldest dependencies":
        settings = (ROOT / "settings.ini").read_text("utf-8")
        wanted += [f"{name}=={low}" for name, low in re.findall(r"(\S+)>=(\S+)", settings)]
    command = ["uv", "pip", "install", "-q", "--python", environment, *wanted]
    subprocess.run(command, cwd=scratch, check=True)
    return environment


def use(environment: Path, scratch: Path) -> None:
    variables = os.environ | {"MPLBACKEND": "agg", "XDG_CACHE_HOME": str(scratch / "cache")}
    variables.pop("NUMBA_CACHE_DIR", None)

    def run(program: str, *arguments: str) -> str:
        command = [*AS_A_USER, environment / "bin" / program, *arguments]
        return subprocess.check_output(command, cwd=scratch, env=variables, text=True)

    regret = json.loads(run("regretlit", "--json", "--max-seconds", "600"))["minimax_regret"]
    assert 0 < regret["value"] < 100 * math.log(2) and regret["converged"], regret
    readme = (ROOT / "README.md").read_text("utf-8")
    examples = re.findall(r"^``` ?python\n(.*?)^```", readme, re.DOTALL | re.MULTILINE)
    assert examples, "the README has no Python example"
    run("python", "-c", "\n".join(examples))


def check(way: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        environment = install(way, scratch)
        if way == "read-only folder":
            for folder, _, _ in os.walk(environment):  # Only folders: uv's cache shares the files.
                os.chmod(folder, 0o555)
        use(environment, scratch)
        if way == "read-only folder":
            assert not any(environment.rglob("*.nbi")), "the folder was written to"
    print("runs from:", way)


if __name__ == "__main__":
    for way in sys.argv[1:] or WAYS:
        check(way)
