"""Run a project task in `.venv`, creating it and installing what the task needs.

python3 tools/do.py run [ARGUMENTS]     the regretlit command
python3 tools/do.py test                the notebooks, ruff and mypy
python3 tools/do.py lab                 the notebooks in JupyterLab
python3 tools/do.py refresh NOTEBOOK... format, export, run and store the outputs
python3 tools/do.py site                the website in _docs/, and README.md
python3 tools/do.py browse [FOLDER]     test the built site in Chromium; screenshots go to FOLDER
python3 tools/do.py installs            install in each supported way, and run
python3 tools/do.py ci                  test, site, browse and installs
python3 tools/do.py bench               rerun the benchmarks notebook
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BIN = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")
TOOLS = ROOT / "tools"
BENCHMARKS = ROOT / "nbs" / "4_reference" / "50_benchmarks.ipynb"
TESTING = ["dev", "peers", "cluster"]
# Each task's dependency groups, and the arguments that start it under Python.
TASKS = {
    "run": ([], ["-m", "regretlit"]),
    "test": (TESTING, [TOOLS / "check.py"]),
    "lab": (
        TESTING,
        ["-m", "jupyterlab", f"--ServerApp.root_dir={ROOT}", ROOT / "nbs/index.ipynb"],
    ),
    "refresh": (TESTING, [TOOLS / "refresh.py"]),
    "site": (["site"], [TOOLS / "website.py"]),
    "browse": (["site"], [TOOLS / "browse.py"]),
    "installs": ([], [TOOLS / "installs.py"]),
    "ci": ([*TESTING, "site"], [TOOLS / "check.py", "--all"]),
    "bench": ([*TESTING, "bench"], [TOOLS / "refresh.py", BENCHMARKS, "--slow"]),
}


def version_of(python: str | None) -> str:
    if not python:
        return ""
    asked = [python, "-c", "import sysconfig; print(sysconfig.get_python_version())"]
    return subprocess.run(asked, cwd=ROOT, capture_output=True, text=True).stdout.strip()


def interpreter(groups: list[str]) -> str:
    """The Python that `.python-version` names. The command alone also runs on later ones."""
    pinned = (ROOT / ".python-version").read_text("utf-8").strip()
    for python in sys.executable, shutil.which(f"python{pinned}"):
        if python and version_of(python) == pinned:
            return python
    if groups:
        sys.exit(f"This task needs python{pinned} on the PATH: see CONTRIBUTING.md.")
    return sys.executable


def install(groups: list[str]) -> None:
    """Bring `.venv` up to date. Installers write to stderr, so a task's stdout stays its own."""
    python, present = interpreter(groups), shutil.which("python", path=BIN)
    if not any(BIN.glob("uv*")) or version_of(present) != version_of(python):
        subprocess.run([python, "-m", "venv", "--clear", BIN.parent], cwd=ROOT, check=True)
        subprocess.run([BIN / "python", "-m", "pip", "install", "-q", "uv"], check=True, stdout=2)
    wanted = ["-e", ".[coding]" if groups else ".", *(f"--group={group}" for group in groups)]
    command = [BIN / "uv", "pip", "install", "-q", "--python", BIN.parent, *wanted]
    subprocess.run(command, cwd=ROOT, check=True, stdout=2)


def main() -> int:
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    groups, arguments = TASKS[sys.argv[1]]
    install(groups)
    os.environ["PATH"] = f"{BIN}{os.pathsep}{os.environ['PATH']}"
    try:
        return subprocess.call([BIN / "python", *arguments, *sys.argv[2:]])
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
