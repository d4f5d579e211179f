"""Both pages, the explanation and the report, in one headless Chromium."""

import json
import os
import shutil
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from support.corridor import policy

from blendsmith.agents.policy.model import Policy
from blendsmith.eval import Entry, compare, explain_game, explanation_page, report_page
from blendsmith.eval.report.entries import AuthoringRound

MARKUP = "</script></pre><u id=markup>&amp;<!-- {{ 1 }}"
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-dev-shm-usage"
)


class Page:
    def __init__(self, driver, folder):
        self.driver, self.folder = driver, folder

    def open(self, html, fragment="", width=1400):
        (path := self.folder / "page.html").write_text(html, encoding="utf-8")
        size = {"width": width, "height": 1200, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        self.driver.get(path.as_uri() + fragment)
        self.until(lambda: self.all("#step, .game"))

    def until(self, condition):
        WebDriverWait(self.driver, 30, 0.02).until(lambda _: condition())

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def __getitem__(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def hands(self):
        return ActionChains(self.driver, duration=0)

    def press(self, *keys):
        self.hands().send_keys(*keys).perform()
        return self.step

    def press_with_shift(self, key):
        self.hands().key_down(Keys.SHIFT).send_keys(key).key_up(Keys.SHIFT).perform()
        return self.step

    @property
    def step(self):
        return int(self.driver.execute_script("return document.getElementById('step').textContent"))

    @property
    def overflows(self):
        return self.driver.execute_script("return document.documentElement.scrollWidth > innerWidth")


@pytest.fixture(scope="module")
def driver():
    browser, chromedriver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (browser and chromedriver):
        pytest.skip("chromium and chromedriver are not on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    for flag in FLAGS.split() + ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(chromedriver)) as started:
        yield started


@pytest.fixture
def page(driver, tmp_path):
    yield Page(driver, tmp_path)
    assert driver.get_log("browser") == []


def test_keys_buttons_and_the_timeline_move_through_the_game(page):
    found = explain_game(policy(), start=3)
    first, second = (3 + death.step for death in found.deaths)
    end = 3 + len(found.footage) - 1
    page.open(explanation_page(found, "walker"))
    opening = page["#frame"].get_attribute("src")
    assert [page.press(Keys.RIGHT, Keys.RIGHT), page.press(Keys.LEFT), page.press_with_shift(Keys.RIGHT)] == [5, 4, 14]
    assert page["#frame"].get_attribute("src") != opening
    assert [page.press("d"), page.press("d"), page.press("d"), page.press_with_shift("d")] == [
        first,
        second,
        second,
        first,
    ]
    assert [page.press(Keys.END, Keys.RIGHT), page.press(Keys.HOME, Keys.LEFT)] == [end, 3]
    assert page.press("p") == 3 + found.footage.points[1:].argmax() + 1

    page.all("#deaths button")[1].click()
    assert (page.step, page["#action"].text) == (second, found.program.spec.actions[found.footage.actions[second - 3]])
    for bar in ("#plot", "#scrubber"):
        page.press(Keys.HOME)
        page[bar].click()
        assert page.step == pytest.approx((3 + end) / 2, abs=1)
    page.press(Keys.HOME)
    page["#play"].click()
    page.until(lambda: page.step > 4)
    page.press(Keys.SPACE)
    assert page["#play"].text == "Play"


def test_a_step_shows_its_rules_down_to_objects_that_light_up(page, make_run, ducker):
    found = explain_game(make_run(ducker), steps=60)
    step = int(found.decisions.beta.argmax())
    page.open(explanation_page(found, "ducker"), f"#{step}")
    assert (page.step, page["#beta"].text) == (step, "Network β = 0.99")
    shares = [float(cell.text or 0) for cell in page.all("[data-action=down] .share")]
    assert shares == pytest.approx([each[step, 3] for each in found.decisions[1:]], abs=0.006)
    assert [box.get_attribute("data-slot") for box in page.all("#boxes .bound")] == ["0", "2"]
    assert ("close(Player, Rock) = 1" in page["#atoms"].text, "Rock.x" in page["#fields"].text) == (True, True)
    assert "the rules' advice" in page["#parts"].text

    condition = page["#deciding details .condition:not(summary)"]
    assert "R = Rock" in condition.text
    page.hands().move_to_element(condition).perform()
    assert [name.text for name in page.all("#boxes .lit .name")] == ["Player", "Rock"]
    page["#deciding summary"].click()
    assert not condition.is_displayed()

    page.press(Keys.HOME)
    page["[data-action=down]"].click()
    assert page["#why .verdict"].text == "close finds no Rock, so danger fails."
    assert "no Rock" in page["#why details .proof"].text


def test_the_map_over_pixels_is_weighted_by_beta_and_fits_a_phone(page, make_run, crosser):
    page.open(explanation_page(explain_game(make_run(crosser, neural="pixels"), steps=2), "x" * 80), width=360)
    heat = page["#heat"]
    assert (heat.get_property("naturalWidth"), heat.value_of_css_property("opacity")) == (84, "0.5")
    page["[data-layer=network]"].click()
    assert heat.value_of_css_property("opacity") == "1"
    page.press("m")
    assert (heat.is_displayed(), page.overflows) == (False, False)


def test_a_network_alone_has_a_page_without_rules(page, make_run, ducker):
    page.open(explanation_page(explain_game(make_run(ducker, agent="neural"), steps=2), "network"))
    assert (page["#beta"].text, page.all("#atoms"), bool(page.all("#parts .bar"))) == ("Network β = 1.00", [], True)


def test_a_policys_text_stays_text_in_an_explanation(page):
    valuations = f"def constructor(player: Player):\n    {MARKUP!r}\n    return True\n"
    odd = Policy(meta=policy().meta, rules="left(X) :- constructor(P).", valuations=valuations)
    page.open(explanation_page(explain_game(odd, steps=1), MARKUP))
    assert (page["h1"].text, page["#deciding small"].text, page.all("#markup")) == (MARKUP, MARKUP, [])


def test_a_report_hides_lines_unfolds_rounds_and_hands_out_its_tables(page, make_run, ducker, tmp_path):
    entries = [Entry(agent, make_run(ducker, agent, agent=agent)) for agent in ("blend", "logic")]
    for entry in entries:
        rows = ({"steps": n, "seconds": n, "time": 0, "games": 30, "game_score": n} for n in (1, 2, 3))
        (entry.agent.folder / "metrics.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    hinted = policy().model_copy(update={"meta": policy().meta.model_copy(update={"hints": (MARKUP,)})})
    rounds = [AuthoringRound(MARKUP, "", [1, 3], [MARKUP], f"-old\n+{MARKUP}", 1, 1, 1)]
    comparison = compare([*entries, Entry(MARKUP, hinted, rounds)])
    page.open(report_page(comparison, MARKUP), width=360)

    page["[data-series='1']"].click()
    assert [page[f"#series-{series}-line path"].is_displayed() for series in (0, 1)] == [True, False]
    page[".round summary"].click()
    assert (page[".added"].text, page[".tried td"].text, page.all("#markup")) == (f"+{MARKUP}", MARKUP, [])
    assert not page.overflows

    page.driver.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)})
    page["[download='curves.csv']"].click()
    saved = Path(tmp_path, "curves.csv")
    page.until(lambda: saved.exists() and saved.stat().st_size)
    assert saved.read_bytes().decode() == comparison.csv_files()["curves.csv"]
