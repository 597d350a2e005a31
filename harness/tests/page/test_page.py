"""The HTML pages, in headless Chromium. `make test` sets FRAMEDIFF and CHROMIUM."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from playwright.sync_api import expect, sync_playwright

FRAMEDIFF = os.path.abspath(os.environ["FRAMEDIFF"])
QUIET = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update --disable-sync"
MARKUP = '</script></pre><img src=x onerror="window.hit=1"> ``` ]]> &amp; \''
HOSTILE = f"{MARKUP} \x1b[2J \x9b \u202e"

# CPython, but with three faults: abs is wrong, chr gives hostile text, and line 3 runs where a jump to 4 was refused.
SUBJECT = f"""
import builtins, runpy, sys
if any("probe" in argument for argument in sys.argv):
    builtins.abs = lambda number: number
    builtins.chr = lambda number: {HOSTILE!r}
    real_compile = compile
    def bent_compile(source, *rest, **options):
        if isinstance(source, bytes):
            source = source.replace(b"for _ in [0]:", b"if True:")
        return real_compile(source, *rest, **options)
    builtins.compile = bent_compile
runpy.run_path(sys.argv[1], run_name="__main__")
"""
CASES = {
    "locals.py": "def f():\n" + "    same = 1\n" * 40 + "    wrong = abs(-7)\n    return same\nf()\n",
    "<b>&`hostile\x1b[1m.py": f"# {HOSTILE}\nprint(chr(65))\n",
    "jump.py": """def f():
    pass
    for _ in [0]:
        pass
f()
# /// framediff
# format = 1
# steps = [{ on = "line", in = "f", line = 2, do = "jump", to = 4 }]
# ///
""",
}


def framediff(*arguments, code=1):
    ran = subprocess.run([FRAMEDIFF, *arguments], cwd=place, capture_output=True, text=True)
    assert ran.returncode == code, ran.stdout + ran.stderr
    return ran


def setUpModule():
    global place, browser, subject, checked
    place = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory()))
    for name, text in {"subject.py": SUBJECT, **CASES}.items():
        (place / name).write_text(text, encoding="utf-8")
    subject = shlex.join([sys.executable, "subject.py"])
    checked = framediff("check", *CASES, "--subject", subject, "--out", "run")
    chromium = unittest.enterModuleContext(sync_playwright()).chromium
    browser = chromium.launch(executable_path=os.environ["CHROMIUM"], args=QUIET.split())
    unittest.addModuleCleanup(browser.close)


def summary(run="run"):
    return json.loads((place / run / "summary.json").read_text())


def finding_of(aspect):
    return next(finding for finding in summary()["findings"] if finding["aspect"] == aspect)


class PageTest(unittest.TestCase):
    def open(self, path="run/report.html", anchor="", **options):
        """Opens a copy that lies alone, and fails the test on any error or request for something else."""
        alone = Path(self.enterContext(tempfile.TemporaryDirectory())) / "page.html"
        shutil.copy(place / path, alone)
        context = browser.new_context(offline=True, permissions=["clipboard-read", "clipboard-write"], **options)
        self.addCleanup(context.close)
        page, troubles = context.new_page(), []
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("console", lambda message: troubles.append(message.text))
        page.on("request", lambda request: request.is_navigation_request() or troubles.append(request.url))
        self.addCleanup(lambda: self.assertEqual(troubles, []))
        page.goto(f"{alone.as_uri()}#{anchor}")
        return page

    def test_the_first_screen_has_versions_verdicts_aspects_and_findings(self):
        page = self.open()
        expect(page.locator("h1")).to_contain_text(summary()["reference"])
        expect(page.locator(".verdicts tr", has_text="diverged")).to_contain_text("3")
        expect(page.locator(".aspects div", has_text="locals")).to_contain_text("66.67%")
        for selector in ["h1", ".verdicts", ".aspects", "#filters", ".finding"]:
            expect(page.locator(selector).first).to_be_in_viewport(ratio=1)
        expect(page.locator(".finding .aspect")).to_have_text(["jump", "locals", "output"])
        expect(page.locator("#behaviours tr", has_text="into a for loop").locator("td")).to_have_text("1")

    def test_a_link_opens_a_finding_with_its_line_its_difference_and_its_locals_in_view(self):
        page = self.open(anchor=finding_of("locals")["id"])
        finding = page.locator(".finding[open]")
        expect(finding.locator("mark")).to_have_text("return same")
        expect(finding.locator("mark .k")).to_have_text("return")
        expect(finding.locator(".focus")).to_be_in_viewport(ratio=1)
        expect(finding.locator(".focus td")).to_have_text(["line f:43 {wrong=7}", "line f:43 {wrong=-7}"])
        expect(finding.locator(".locals .differs > *")).to_have_text(["wrong", "7", "-7"])

    def test_a_jump_is_drawn_and_its_disagreement_is_marked(self):
        finding = self.open(anchor=finding_of("jump")["id"]).locator(".finding[open]")
        arrow, start, end = (
            finding.locator(f".source {part}").bounding_box() for part in ["path", "[data-line='2']", "[data-line='4']"]
        )
        self.assertAlmostEqual(arrow["y"], start["y"] + start["height"] / 2, delta=5)
        self.assertAlmostEqual(arrow["y"] + arrow["height"], end["y"] + end["height"] / 2, delta=8)
        finding.locator(".map td.disagrees").hover()
        expect(finding.locator("output")).to_contain_text("2 → 4")

    def test_the_keyboard_alone_can_search_filter_open_and_copy(self):
        page = self.open()
        shown = page.locator(".finding:visible .aspect")
        page.keyboard.type("/ABS(-7)")
        expect(shown).to_have_text(["locals"])
        page.keyboard.type(" nowhere")
        expect(page.locator("#nothing")).to_be_visible()
        for key in ["Control+a", "Delete", "Tab", "Space", "Tab", "Tab", "Space"]:
            page.keyboard.press(key)
        expect(shown).to_have_text(["jump", "output"])
        for key in ["j", "j", "k", "Enter", "c"]:
            page.keyboard.press(key)
        expect(page.locator(".finding[open] .copy")).to_have_text("Copied")
        copied = page.evaluate("navigator.clipboard.readText()")
        self.assertEqual(copied, (place / finding_of("jump")["reproducer"]).read_text())

    def test_hostile_text_stays_text_in_the_page_and_is_copied_exactly(self):
        finding = finding_of("output")
        page = self.open(anchor=finding["id"])
        expect(page.locator(".finding[open] .source")).to_contain_text(MARKUP + r" \u{1b}[2J \u{9b} \u{202e}")
        expect(page.locator(".finding[open] .what")).to_contain_text("</script></pre><img")
        self.assertEqual((page.locator("img").count(), page.evaluate("window.hit")), (0, None))
        page.locator(".finding[open] .copy").click()
        expect(page.locator(".finding[open] .copy")).to_have_text("Copied")
        copied = page.evaluate("navigator.clipboard.readText()")
        self.assertEqual(copied, (place / finding["reproducer"]).read_text(encoding="utf-8"))

    def test_hostile_text_stays_text_in_xml_markdown_and_the_terminal(self):
        files = ["report.html", "junit.xml", "summary.md", f"reproducers/{finding_of('output')['id']}.md"]
        page, xml, markdown, bug_report = ((place / "run" / name).read_text(encoding="utf-8") for name in files)
        for text in [page, xml, markdown, bug_report, checked.stdout + checked.stderr]:
            self.assertEqual(set(text) & set("\x1b\x9b\u202e"), set())
        self.assertIn(MARKUP, checked.stdout)
        self.assertIn("</script></pre><img", "".join(ElementTree.fromstring(xml).itertext()))
        outside_fences = bug_report.split("````")[::2]
        self.assertNotIn("<img", markdown + "".join(outside_fences))

    def test_text_has_enough_contrast_in_light_and_dark(self):
        worst_contrast = """() => {
            const luminance = (colour) => colour.match(/[\\d.]+/g).slice(0, 3)
                .map((part, index) => (part / 255) ** 2.2 * [0.2126, 0.7152, 0.0722][index]).reduce((a, b) => a + b);
            const behind = (node) => {
                const colour = getComputedStyle(node).backgroundColor;
                return colour.startsWith("rgba") ? behind(node.parentElement) : colour;
            };
            const hasText = (node) => [...node.childNodes].some((child) => child.nodeType === 3 && child.data.trim());
            return Math.min(...[...document.querySelectorAll("nav *, main *")].filter(hasText).map((node) => {
                const pair = [getComputedStyle(node).color, behind(node)].map((colour) => luminance(colour) + 0.05);
                return Math.max(...pair) / Math.min(...pair);
            }));
        }"""
        page, backgrounds = self.open(color_scheme="dark"), set()
        for _ in range(2):
            self.assertGreaterEqual(page.evaluate(worst_contrast), 4.5)
            backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
            page.locator("#theme").click()
        self.assertEqual(len(backgrounds), 2)

    def test_a_thousand_findings_can_be_searched_and_only_the_open_one_is_laid_out(self):
        many, original = summary(), finding_of("locals")
        many["findings"] = [original | {"id": f"locals-{n:08x}", "title": f"cause {n}."} for n in range(1000)]
        for path in (place / "run").glob(f"*/{original['id']}.*"):
            folder = place / "many" / path.parent.name
            folder.mkdir(parents=True, exist_ok=True)
            for finding in many["findings"]:
                shutil.copy(path, folder / f"{finding['id']}{path.suffix}")
        (place / "many/summary.json").write_text(json.dumps(many))
        framediff("report", "many", "--out", "thousand")
        page = self.open("thousand/report.html")
        page.keyboard.type("/cause 987.\n\n")
        expect(page.locator("#shown")).to_have_text("1 of 1000")
        expect(page.locator("#locals-000003db .focus")).to_be_in_viewport()
        self.assertEqual(page.evaluate("all('.source').filter((pane) => pane.checkVisibility()).length"), 1)

    def test_a_campaign_has_charts_and_several_subjects_share_a_table(self):
        framediff("fuzz", "--seed", "1", "--cases", "100", "--out", "engine", code=0)
        reached = len(summary("engine")["behaviours"]["reached"])
        charts = self.open("engine/report.html").locator("#time figcaption b")
        expect(charts).to_have_text(["Findings: 0", f"Behaviours reached: {reached}"])
        framediff("report", "engine", "run", "--out", "table")
        page = self.open("table/report.html")
        expect(page.locator(".conformance .badge")).to_have_text(["conforms", "does not conform"])
        framediff("report", "run", "--since", "engine", "--out", "changes")
        page = self.open("changes/report.html")
        expect(page.locator(".finding .badge")).to_have_text(["new"] * 3)
        page.locator("#changes a").first.click()
        expect(page.locator(".finding[open] .source")).to_be_in_viewport()

    def test_jumps_marks_each_disagreement_and_arrow_keys_read_the_map(self):
        arguments = ["jumps", "jump.py", "--function", "f", "--subject", subject, "--out", "map", "--json"]
        disagreements = json.loads(framediff(*arguments).stdout)["disagreements"]
        self.assertEqual([(jump["from"], jump["to"]) for jump in disagreements], [(2, 4), (3, 4)])
        page = self.open("map/jumps.html")
        expect(page.locator("td.disagrees")).to_have_count(2)
        page.locator(".map .pane").focus()
        for key in ["Right"] * 4 + ["Down"]:
            page.keyboard.press(f"Arrow{key}")
        expect(page.locator("output")).to_contain_text("3 → 4 · reference: refused")


if __name__ == "__main__":
    unittest.main()
