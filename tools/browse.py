"""Open every page of the built site in Chromium, with no network, at desktop and phone widths.

Fails on a broken link, a console error, raw TeX, a figure without a caption, or a page that scrolls
sideways. A folder as the argument receives a screenshot of each page.
"""

import shutil
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urldefrag

from playwright.sync_api import Page, Route, sync_playwright

SITE = Path(__file__).resolve().parent.parent / "_docs"
WIDTHS = {"desktop": 1400, "phone": 375}

# KaTeX marks a formula that it cannot parse by a class, and an unknown command by its colour.
FAULTS = r"""() => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const prose = document.body.cloneNode(true);
    prose.querySelectorAll(".katex, pre, code, script, style").forEach((node) => node.remove());
    const tex = prose.textContent.match(/.{0,20}(\\[a-zA-Z]{2,}|\$\S[^$\n]*\$|\$\$).{0,30}/g) ?? [];
    const unparsed = all(".katex-error, .katex-html [style*='204, 0, 0'], .math:not(:has(.katex))");
    return [
        ...[...tex, ...unparsed.map((node) => node.textContent)].map((text) => `raw TeX: ${text}`),
        ...all("img").filter((img) => !img.naturalWidth).map((img) => `broken image: ${img.src}`),
        ...all(".cell-output img").filter((img) => !img.closest("figure:has(figcaption)"))
            .map((img) => `no caption: ${img.getAttribute("src")}`),
    ];
}"""
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
LINKS = "[...document.querySelectorAll('a[href]')].map((a) => a.href)"
ANCHORS = "[...document.querySelectorAll('[id]')].map((node) => node.id)"
BAD_PAGE = r"""<a href="absent.html"></a> <a href="#absent"></a> $\alpha$ <img src="absent.png">
<p class="cell-output"><img src="favicon.svg"></p> <p style="width: 900px">wide</p>
<script>absent()</script>"""


class Files(SimpleHTTPRequestHandler):
    def log_message(self, *arguments: object) -> None:
        pass


class Reader:
    """Visits pages and collects their faults."""

    def __init__(self, page: Page, home: str, screenshots: Path | None = None) -> None:
        self.page, self.home, self.screenshots = page, home, screenshots
        self.name = ""
        self.faults: list[str] = []
        self.links: dict[str, str] = {}
        self.anchors: dict[str, set[str]] = {}
        page.route(lambda url: not url.startswith(home), self.refuse)
        page.on("pageerror", lambda error: self.fault(f"console error: {error}"))
        page.on("console", lambda m: m.type == "error" and self.fault(f"console error: {m.text}"))

    def fault(self, text: str) -> None:
        self.faults.append(f"{self.name}: {text}")

    def refuse(self, route: Route) -> None:
        self.fault(f"needs the network: {route.request.url}")
        route.abort()

    def visit(self, name: str) -> None:
        self.name = name
        self.page.goto(self.home + name)
        for text in self.page.evaluate(FAULTS):
            self.fault(text)
        self.anchors[name] = set(self.page.evaluate(ANCHORS))
        self.links |= dict.fromkeys(self.page.evaluate(LINKS), name)
        for device, width in WIDTHS.items():
            self.page.set_viewport_size({"width": width, "height": 900})
            if (excess := self.page.evaluate(OVERFLOW)) > 0:
                self.fault(f"scrolls sideways by {excess} px on a {device}")
            if self.screenshots:
                picture = self.screenshots / device / Path(name).with_suffix(".png")
                self.page.screenshot(path=picture, full_page=True)

    def follow_links(self) -> None:
        for link, source in self.links.items():
            self.name = source
            if link.startswith(self.home):
                name, anchor = map(unquote, urldefrag(link.removeprefix(self.home)))
                name = name or "index.html"
                found = (SITE / name).is_file() and not name.endswith(".ipynb")
                if not found or (anchor and anchor not in self.anchors.get(name, ())):
                    self.fault(f"broken link: {link.removeprefix(self.home)}")

    def search(self) -> None:
        self.page.set_viewport_size({"width": WIDTHS["desktop"], "height": 900})
        self.page.goto(self.home)
        self.page.locator("#quarto-search input").first.press_sequentially("regret")
        self.page.locator(".aa-Item .search-result-link").first.wait_for()


def notices_each_fault(reader: Reader) -> None:
    """A page with one fault of each kind shows that this test can fail."""
    reader.page.route("**/bad.html", lambda r: r.fulfill(body=BAD_PAGE, content_type="text/html"))
    reader.visit("bad.html")
    reader.follow_links()
    kinds = ["link: absent", "#absent", "TeX", "image", "caption", "sideways", "not defined"]
    for kind in kinds:
        assert any(kind in fault for fault in reader.faults), f"missed a fault: {kind}"


def main() -> int:
    pages = sorted(path.relative_to(SITE).as_posix() for path in SITE.rglob("*.html"))
    if not pages:
        sys.exit("no site to test: run `python3 tools/do.py site`")
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=SITE))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    home = f"http://127.0.0.1:{server.server_port}/"
    with sync_playwright() as playwright:
        # With no Chromium on the PATH, Playwright uses its own, or says how to install it.
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        notices_each_fault(Reader(browser.new_page(), home))
        reader = Reader(browser.new_page(), home, Path(sys.argv[1]) if sys.argv[1:] else None)
        for name in pages:
            reader.visit(name)
        reader.follow_links()
        reader.search()
    print(*reader.faults, f"{len(pages)} pages, {len(reader.faults)} faults", sep="\n")
    return bool(reader.faults)


if __name__ == "__main__":
    sys.exit(main())
