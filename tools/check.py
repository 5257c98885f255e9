"""The project's checks. Closes with `N passed, N failed`.

`--all` adds the slow ones: the website, its browser test, and each way of installing.
"""

import gc
import multiprocessing
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

from installs import WAYS
from refresh import ROOT, notebooks

EXPORT = re.compile(r"\| default_exp (\w+)")
# Importing these takes longer than most notebooks run, so each forks from a process that has them.
PRELOADED = [
    "nbdev.test", "numba", "pandas", "sympy", "scipy.stats", "matplotlib.pyplot",
    "sklearn.linear_model", "sklearn.datasets", "statsmodels.api",
]  # fmt: skip


def passes(name: str, *command: str | Path) -> bool:
    """Run one check; print its output only if it fails."""
    start = time.perf_counter()
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    ok = done.returncode == 0 and "No files were eligible" not in done.stdout
    details = "" if ok else f"\n{done.stdout}{done.stderr}"
    seconds = time.perf_counter() - start
    print(f"{'ok  ' if ok else 'FAIL'} {name} ({seconds:.0f} s){details}", flush=True)
    return ok


def sources(root: Path) -> dict[str, str]:
    found = (root / "regretlit").glob("*.py")
    return {path.name: path.read_text("utf-8") for path in found if path.name != "_modidx.py"}


def package_matches_notebooks(scratch: Path) -> bool:
    """Export into an empty folder, since exporting in place would leave orphans unnoticed."""
    shutil.copytree(ROOT / "nbs", scratch / "nbs")
    shutil.copy(ROOT / "pyproject.toml", scratch)
    subprocess.run(["nbdev-export"], cwd=scratch, check=True)
    stale = sorted({name for name, _ in sources(ROOT).items() ^ sources(scratch).items()})
    # Of two notebooks that export one module, nbdev silently keeps the later.
    targets = [name for path in notebooks() for name in EXPORT.findall(path.read_text("utf-8"))]
    stale += sorted({f"{name} (exported twice)" for name in targets if targets.count(name) > 1})
    print("FAIL" if stale else "ok  ", "regretlit/ matches the notebooks", *stale, flush=True)
    return not stale


def run_notebook(notebook: Path) -> bool:
    from nbdev.test import test_nb

    gc.freeze()  # Each full collection would otherwise walk, and so copy, all that is preloaded.
    ok, seconds = test_nb(notebook, skip_flags=["slow"])
    print("ok  " if ok else "FAIL", f"{notebook.relative_to(ROOT)} ({seconds:.0f} s)", flush=True)
    return ok


def notebooks_pass(workers: int) -> list[bool]:
    """Run each notebook in a process of its own."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(PRELOADED)
    with ProcessPoolExecutor(workers, context, max_tasks_per_child=1) as pool:
        return list(pool.map(run_notebook, notebooks()))


def static_checks_pass(scratch: Path) -> list[bool]:
    return [
        package_matches_notebooks(scratch),
        passes("ruff check", "ruff", "check", "."),
        passes("ruff format", "ruff", "format", "--check", "."),
        passes("mypy", "mypy"),
    ]


def run_tool(name: str, script: str, *arguments: str) -> bool:
    return passes(name, sys.executable, ROOT / "tools" / script, *arguments)


def site_passes() -> list[bool]:
    return [run_tool("site and README", "website.py", "--check"), run_tool("browser", "browse.py")]


def installs_pass() -> list[bool]:
    return [run_tool(f"install: {way}", "installs.py", way) for way in WAYS]


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["NUMBA_CACHE_DIR"] = str(Path(scratch, "numba"))
        os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Idle ones spin on the other notebooks' cores.
        with ThreadPoolExecutor(workers := min(os.cpu_count() or 1, 4)) as pool:
            static = pool.submit(static_checks_pass, Path(scratch))
            results = notebooks_pass(workers) + static.result()
            if "--all" in sys.argv:
                for job in [pool.submit(site_passes), pool.submit(installs_pass)]:
                    results += job.result()
    print(f"{sum(results)} passed, {results.count(False)} failed")
    return not all(results)


if __name__ == "__main__":
    sys.exit(main())
