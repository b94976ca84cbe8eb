"""Hold the JSON listing of programs/listed.f90 to the decisions that hpfc is known to take, and its
page, as a browser shows it, to the JSON."""

import html
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

SOURCE = Path("listed.f90").read_text().splitlines()
LISTING = json.loads(Path("listed.json").read_text())


def line_of(mark: str) -> int:
    return next(number for number, text in enumerate(SOURCE, 1) if text.endswith(f"! {mark}"))


def place(mark: str) -> dict[str, Any]:
    return {"file": "listed.f90", "line": line_of(mark)}


def expect(kind_of_entry: str, **facts: Any) -> None:
    entries = LISTING[kind_of_entry]
    if not any(facts.items() <= entry.items() for entry in entries):
        key = "line" if "line" in facts else "name"
        sys.exit(f"none has {facts} of {[entry for entry in entries if entry[key] == facts[key]]}")


def check_loops() -> None:
    expect("loops", **place("stencil"), status="parallelized", home="b(i, j)", rung=1,
           pipelined=False, fused_with=None)
    expect("loops", **place("vector"), status="parallelized", vectorised=True)
    expect("loops", **place("fused"), status="parallelized", index="q", fused_with=place("stencil"))
    expect("loops", **place("sweep"), status="parallelized", pipelined=True)
    expect("loops", **place("components"), status="unrolled")
    expect("loops", **place("table"), status="parallelizable",
           advice="!HPF$ DISTRIBUTE table(BLOCK)")
    expect("loops", **place("scatter"), status="serial",
           dependence={"variable": "table", "kind": "flow", "certain": False,
                       "from": place("indirect"), "to": place("indirect")})
    expect("loops", **place("noisy"), status="serial", rung=4)


def check_data() -> None:
    expect("communications", **place("stencil"), kind="shift", array="a", bytes=2 * 24 * 8,
           cause=place("neighbours"))
    expect("communications", **place("lines"), kind="pipeline", array="u", bytes=3 * 24 * 8)
    expect("communications", **place("sum"), kind="reduction", bytes=8)
    expect("communications", **place("remap"), kind="remap", array="b", bytes=24 * 24 * 8)
    expect("communications", **place("copy"), kind="copy", array="c", bytes=24 * 24 * 8)
    expect("communications", **place("print"), kind="gather", array="a")
    expect("arrays", name="a", mapping="(BLOCK, BLOCK)", shadow="(0, 1:1)")
    expect("arrays", name="u", alignment="(*, i, j) with a(i, j)",
           layout="tiles with the axes in the order 2, 1, 3")
    expect("arrays", name="line", mapping="private")
    expect("arrays", name="table", mapping="replicated", tiles=None)
    cyclic = next(array for array in LISTING["arrays"] if array["name"] == "c")
    assert cyclic["tiles"]["owners"] == [0, 1, 2, 3, 4, 5] * 2, cyclic
    assert LISTING["files"][0]["lines"] == SOURCE


def render(page: Path) -> str:
    """The page after its script has run."""
    browser = shutil.which("chromium") or sys.exit("chromium is not on the path")
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
             "--disable-background-networking", "--disable-component-update",
             f"--user-data-dir={Path.cwd() / 'browser'}", "--dump-dom"]
    flags += ["--no-sandbox"] if os.geteuid() == 0 else []
    return subprocess.run([browser, *flags, page.resolve().as_uri()], capture_output=True,
                          text=True, timeout=120, check=True).stdout


def owners_in(page: str, mapping: str) -> list[int]:
    figure = next(part for part in page.split("<figure>") if f"<figcaption>{mapping}" in part)
    return [int(rank) for rank in re.findall(r"<title>rank (\d+):", figure)]


def check_page() -> None:
    text = Path("listed.html").read_text()
    assert not re.search(r'(src|href)="[^#]|@import|url\(', text), "the page needs another file"
    # As a user would, choose another number of ranks once the page is drawn.
    Path("used.html").write_text(text + """<script>
        document.body.append(document.getElementById("pictures").cloneNode(true));
        document.getElementById("ranks").value = "2";
        document.getElementById("ranks").dispatchEvent(new Event("change"));
        </script>""")
    page = render(Path("used.html"))
    _, on_two, on_six = page.split('<div id="pictures">')
    assert owners_in(on_six, "(*, CYCLIC(2))") == [0, 1, 2, 3, 4, 5] * 2
    assert owners_in(on_two, "(*, CYCLIC(2))") == [0, 1] * 6
    assert sorted(owners_in(on_six, "(BLOCK, BLOCK)")) == list(range(6))
    assert "<title>listed: hpfc listing</title>" in page and "<b>" not in page
    rows = re.findall(r'<tr id="f0-\d+">(.*?)</tr>', page)
    assert [html.unescape(re.split("</?code>", row)[1]) for row in rows] == SOURCE
    for loop in LISTING["loops"]:
        assert loop["status"] in rows[loop["line"] - 1], loop
    assert re.search(r"\d%</td>.*1 run: .* 4 messages", rows[line_of("stencil") - 1])


check_loops()
check_data()
check_page()
