import shutil

import pytest

PROSE = r"""# Title <script>document.title = "ran"</script>

A formula, $\frac{a}{b} \text{<img src=x onerror="document.title = 'ran'">}$, and ![far](far-away.png).
[A link](javascript:alert(1))
"""
CLAIMS = (
    "let H = {x: a <= x <= b}",
    "claim vc(H) == 2",
    "claim vc(H) < 3",
    'claim size([{"</pre><script>document.title = 1</script>"}]) == 1',
    "claim 1/3 > 1/2",
    "claim <img src=x>",
)


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium")
    with api.sync_playwright() as playwright:
        yield (launched := playwright.chromium.launch(executable_path=program))
        launched.close()


@pytest.fixture
def page(browser):
    return browser.new_context(offline=True).new_page()


def test_the_page_stands_alone_with_failures_first(page, run, chapter, tmp_path):
    assert run("check", chapter(*CLAIMS, prose=PROSE), "--html", "report.html").exit_code == 2
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address := (tmp_path / "report.html").as_uri())

    assert [url for url in requests if not url.startswith("data:")] == [address]
    assert page.title() == "5 claims: 1 FAILED, 1 unreadable, 3 proved"
    assert page.locator("script, [onerror], [href^=javascript]").count() == 0
    assert "<script>" in page.locator("section h1").inner_text()

    verdicts = page.locator("article b").all_text_contents()
    assert verdicts == ["failed: refuted", "unreadable", *["proved"] * 3, "failed: refuted", "unreadable"]
    page.locator("#failures a").first.click()
    assert "1/3 > 1/2" in page.locator(":target").inner_text()
    assert page.locator(":target .formula").inner_text().startswith("it is false that")
    assert "rests on: checker" in page.locator("#claim-0").inner_text()

    top, bottom = (part.bounding_box() for part in page.locator("p mfrac > *").all())
    assert top["y"] + top["height"] <= bottom["y"]
    # The two claims about vc(H) share one figure.
    assert page.locator("#claim-0 img").evaluate("image => image.naturalWidth") > 100
    assert page.locator("#claim-1 img").count() == 0


def test_the_page_is_a_handout(page, run, chapter, tmp_path):
    prose = "# Rays\n\n\\begin{align}\na &= b \\label{one} \\\\\n&= c\n\\end{align}\n"
    assert (
        run(
            "check", chapter("claim vc({x: x >= a}) >= 1", prose=prose), "--html", "r.html", "--no-figures"
        ).exit_code
        == 0
    )
    page.goto((tmp_path / "r.html").as_uri())
    assert page.locator("section > div mtr").count() == 2 and str(tmp_path) not in page.content()
    cited = page.locator("article footer a").first.get_attribute("href")
    assert "forall (H in classes" in page.locator(f'[id="{cited[1:]}"] + dd').inner_text()
    page.locator("summary").click()
    assert not page.locator(".argument").is_visible()
    page.emulate_media(media="print")
    assert page.locator(".argument").is_visible() and not page.locator("summary").is_visible()
