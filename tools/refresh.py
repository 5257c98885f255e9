"""Format notebooks, export the package, run the notebooks and store their outputs.

Arguments are notebooks (all by default). `--slow` also runs the cells flagged `#| slow`.
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def notebooks() -> list[Path]:
    """Every notebook of the book, in reading order."""
    found = (ROOT / "nbs").rglob("*.ipynb")
    return sorted(path for path in found if ".ipynb_checkpoints" not in path.parts)


def export() -> None:
    """Export the package. numba misses a change to a callee in another file, so drop its cache."""
    package = ROOT / "regretlit"
    before = {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in package.glob("*.py")}
    subprocess.run(["nbdev-export"], cwd=ROOT, check=True)
    changed = []
    for path, (source, modified) in before.items():
        if path.read_bytes() == source:  # A new date alone would make numba compile it again.
            os.utime(path, ns=(modified, modified))
        else:
            changed.append(source)
    if any(b"@kernel" in source for source in changed):
        for cached in package.glob("__pycache__/*.nb[ic]"):
            cached.unlink()


def main() -> int:
    flags = ["--flags", "slow"] if "--slow" in sys.argv else []
    chosen = [Path(name).resolve() for name in sys.argv[1:] if name != "--slow"] or notebooks()
    subprocess.run(["ruff", "check", "-q", "--select=I", "--fix", *chosen], check=True)
    subprocess.run(["ruff", "format", "-q", *chosen], check=True)
    export()
    failed = 0
    for notebook in chosen:
        failed |= subprocess.call(["nbdev-test", notebook, "--save", "--timing", *flags])
        subprocess.run(["nbdev-clean", "--fname", notebook], check=True)
    export()
    return failed | subprocess.call(["ruff", "check", "--output-format=concise", *chosen])


if __name__ == "__main__":
    sys.exit(main())
