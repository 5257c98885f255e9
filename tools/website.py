"""Build the website in _docs/ from the notebooks' stored outputs, and README.md from the index.

`--readme` renders only README.md. `--check` fails if it is out of date, instead of writing it.
"""

import asyncio
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat
import rattler
from nbclient import execute
from rattler import shell
from refresh import ROOT, notebooks

NBS, STAGE, SITE = ROOT / "nbs", ROOT / "_proc", ROOT / "_docs"
INDEX, API = NBS / "index.ipynb", NBS / "4_reference" / "70_api.ipynb"
PROGRAMS = Path(sys.prefix, "quarto")
KATEX = PROGRAMS / "lib" / "node_modules" / "katex" / "dist"
TOP_LEVEL = ["_quarto.yml", "CONTRIBUTING.md", "CHANGELOG.md", "LICENSE", "CITATION.cff"]
DIRECTIVE = re.compile(r"^#\s?\|\s*(default_exp|export[is]?|slow|hide)\b(.*)\n?", re.MULTILINE)
TITLE = re.compile(r"# (.+)\n*(?:> (.+))?")


async def install_programs() -> None:
    """Quarto and KaTeX from conda-forge, since Quarto's PyPI package holds only a downloader."""
    system = rattler.VirtualPackage.detect()
    wanted = await rattler.solve(["conda-forge"], ["quarto=1.9", "katex"], virtual_packages=system)
    await rattler.install(wanted, PROGRAMS, show_progress=False)


def render(folder: Path, *arguments: str) -> None:
    activation = shell.activate(PROGRAMS, shell.ActivationVariables()).script
    script = f'{activation}\nexec quarto render "$@" --log-level warning'
    subprocess.run(["bash", "-c", script, "quarto", *arguments], cwd=folder, check=True)


def for_readers(notebook: nbformat.NotebookNode, fold: bool) -> nbformat.NotebookNode:
    """Turn nbdev's directives into Quarto's. `nbdev-docs` would hide the code that is explained."""
    cells, module = [], ""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            directives = dict(DIRECTIVE.findall(cell.source))
            module = directives.get("default_exp", module).strip()
            cell.source = DIRECTIVE.sub("", cell.source)
            if "hide" in directives or not cell.source.strip():
                continue
            if fold and "echo: false" not in cell.source:
                cell.source = folding(cell.source, "export" in directives and module) + cell.source
        cells.append(cell)
    notebook.cells = cells
    return notebook


def folding(source: str, module: str | bool) -> str:
    """Fold away imports and plotting, and say which module an exported cell belongs to."""
    if all(line.startswith(("import ", "from ", " ", ")")) for line in source.split("\n") if line):
        state, summary = "true", f"Imports of `regretlit.{module}`" if module else "Imports"
    elif "| fig-cap" in source:
        state, summary = "true", "Code of the figure"
    elif module:
        state, summary = "show", f"Part of `regretlit.{module}`"
    else:
        return ""
    return f'#| code-fold: {state}\n#| code-summary: "{summary}"\n'


def stage(path: Path) -> None:
    notebook = nbformat.v4.upgrade(nbformat.read(path, 4))
    if path == API:  # It is generated from the package, and so must not lag behind it.
        execute(notebook, cwd=str(path.parent), extra_arguments=["--log-level=ERROR"])
    cells = for_readers(notebook, fold=True).cells
    heading = TITLE.match(cells[0].source)
    if heading is None:
        sys.exit(f"{path.name} must start with '# Title'")
    cells[0].source = cells[0].source[heading.end() :]
    front = f"---\ntitle: {json.dumps(heading[1])}\nsubtitle: {json.dumps(heading[2] or '')}\n---"
    cells.insert(0, nbformat.v4.new_raw_cell(front))
    for cell in cells:
        for name in TOP_LEVEL:  # On the site, these sit beside the index.
            cell.source = re.sub(rf"\]\((\.\./)+{name}", f"](/{name}", cell.source)
        for data in (output.get("data", {}) for output in cell.get("outputs", [])):
            if "text/html" in data:  # Quarto would load two scripts from a CDN for such a page.
                data["text/markdown"] = f"```{{=html}}\n{data.pop('text/html')}\n```"
    target = STAGE / path.relative_to(NBS)
    target.parent.mkdir(exist_ok=True)
    nbformat.write(notebook, target)


def build_site() -> None:
    for folder in (STAGE, SITE):
        shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(ROOT / "tools" / "theme", STAGE)
    shutil.copytree(KATEX, STAGE / "katex", ignore=shutil.ignore_patterns("*.md", "contrib"))
    for name in TOP_LEVEL:
        shutil.copy(ROOT / name, STAGE)
    for path in notebooks():
        stage(path)
    render(STAGE)
    (STAGE / SITE.name).rename(SITE)


def from_top_level(link: re.Match[str]) -> str:
    return f"]({(NBS / link[1]).resolve().relative_to(ROOT).as_posix()}"


def readme(check: bool) -> None:
    """The index as GitHub's Markdown. Its figures go to nbs/index_files/."""
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        nbformat.write(for_readers(nbformat.read(INDEX, 4), fold=False), scratch / INDEX.name)
        render(scratch, INDEX.name, "--to", "gfm", "--no-execute", "-M", "wrap:none")
        text = (scratch / "index.md").read_text("utf-8")
        text = re.sub(r"\]\((?![a-z]+:)([^)#\s]+)", from_top_level, text)
        text = text.replace('src="index_files/', 'src="nbs/index_files/')
        text += "\n<!-- Rendered from nbs/index.ipynb by `python3 tools/do.py site`. -->\n"
        if check:
            if text != (ROOT / "README.md").read_text("utf-8"):
                sys.exit("README.md is out of date: run `python3 tools/do.py site`")
            return
        (ROOT / "README.md").write_text(text, "utf-8")
        shutil.rmtree(NBS / "index_files", ignore_errors=True)
        for figures in scratch.glob("index_files"):
            shutil.move(figures, NBS)


def main() -> None:
    if not KATEX.exists():
        asyncio.run(install_programs())
    readme(check="--check" in sys.argv)
    if "--readme" not in sys.argv:
        build_site()
        print("The site is in _docs/. To read it: python3 -m http.server -d _docs -b 127.0.0.1")


if __name__ == "__main__":
    main()
