"""The explorer as a file and in a notebook."""

import json

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.neighbors import NearestNeighbors

import som_sheets
from som_sheets.segments.csv_export import _field
from som_sheets.segments.report.scales import segment_colours
from som_sheets.segments.revising.edits import revised
from som_sheets.segments.revising.options import Edits
from som_sheets.segments.revising.regrouping import Regrouper
from tests.browser.explorer import NUMBERS, ODD_NAMES, SIZE, Explorer, customers, number
from tests.som_sheets.cli.test_commands import invoke
from tests.som_sheets.segments.revising.made import members, shoppers


@pytest.fixture(scope="module")
def result():
    return som_sheets.analyze(customers(), outcome="Cancelled", ignore=["Private"], **SIZE)


@pytest.fixture
def page(chromium):
    """Any error, and any request but for the file itself, fails the test."""
    page = chromium.new_page(viewport={"width": 1000, "height": 600})
    page.set_default_timeout(15_000)
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda it: it.url.startswith(("file:", "blob:")) or faults.append(it.url))
    yield page
    page.context.close()
    assert faults == []


@pytest.fixture
def show(page, tmp_path):
    def opened(result):
        result.save(tmp_path / "map.html", force=True)
        page.goto((tmp_path / "map.html").as_uri())
        return Explorer(page)

    return opened


def download(explorer, button):
    with explorer.page.expect_download() as started:
        explorer.press(button)
    return started.value.path()


def test_a_csv_has_the_selection_with_its_edits_and_no_formulas(show, result):
    explorer = show(result)
    explorer.pick(1)
    explorer.press("Rename")
    explorer.type_name("@risk")
    table = customers().assign(Segment=result.rows["Segment"])
    listed = pd.read_csv(download(explorer, "Download CSV"))
    chosen = table[table["Segment"] == 1]
    assert listed["Source row"].tolist() == (chosen.index + 2).tolist()
    assert set(listed["Segment name"]) == {"'@risk"}
    np.testing.assert_array_equal(listed[NUMBERS], chosen[NUMBERS])
    assert "Private" not in listed

    explorer.press("Clear")
    lines = download(explorer, "Download CSV").read_text("utf-8-sig").splitlines()[1:]
    for row, name in enumerate(ODD_NAMES):
        assert lines[row].startswith(f"{row + 2},{_field(name)},")
    assert len(lines) == len(table)


def test_offline_edits_last_through_revise(show, result, tmp_path):
    explorer = show(result)
    explorer.lasso(3, 4)
    explorer.press("New segment from selection")
    explorer.type_name("It's $(mine)")
    warns = "!dispatchEvent(new Event('beforeunload', {cancelable: true}))"
    assert explorer.page.evaluate(warns)
    edits = download(explorer, "Keep edits…")
    expect(explorer.notice).to_contain_text("som-sheets revise RESULT --edits")
    assert not explorer.page.evaluate(warns)

    result.save(tmp_path / "result.xlsx")
    out = tmp_path / "revised.xlsx"
    done = invoke("revise", tmp_path / "result.xlsx", "--edits", edits, "--out", out, "--json")
    segments = json.loads(done.stdout)["segments"]
    assert [each["rows"] for each in segments] == explorer.sizes
    assert segments[explorer.names.index("It's $(mine)")]["name"] == "It's $(mine)"
    assert som_sheets.load(out)._model.segment_colours == explorer.colours

    som_sheets.analyze(customers(), **SIZE).save(tmp_path / "other.xlsx")
    refused = invoke("revise", tmp_path / "other.xlsx", "--edits", edits, "--json")
    assert json.loads(refused.stdout)["error"]["code"] == "other_map"


@pytest.mark.parametrize("seed", range(4))
def test_steps_and_new_colours_are_pythons_after_any_edits(show, seed):
    rng = np.random.default_rng(seed)
    options = [{"outcome": "Left"}, {"overlay": ["Left"]}][seed % 2]
    result = som_sheets.analyze(shoppers(seed=seed), segments=[4, 13][seed // 2], **options, **SIZE)
    explorer, units = show(result), Regrouper(result._model, result._done.hits).units

    def saved():
        if not explorer.find("#save").is_enabled():
            return result._done, result._model
        edits = json.loads(download(explorer, "Keep edits…").read_text())
        analysis, model = revised(result._done, result._model, Edits(**edits), "")
        assert [each.rows for each in analysis.segments] == explorer.sizes
        assert segment_colours(analysis) == explorer.colours
        return analysis, model

    for _ in range(3):
        corner = rng.integers(1, 5, 2) + np.array([[0, 0], [0, 3], [2, 3], [2, 0]]) - 0.3
        explorer.drag(*corner)
        explorer.press("New segment from selection")
        explorer.type_name(f"Mine {rng.integers(10**6)}")
        before = saved()
        explorer.press("Fewer segments")
        expected, _ = revised(*before, Edits(segments=len(before[0].segments) - 1), "")
        after, _ = saved()
        assert members(after).keys() == members(expected).keys()
        assert coloured(after) == coloured(expected)
        assert {it for it in members(expected).values() if "Mine" in it} <= set(explorer.names)
        explorer.press("Undo")

        gains = {}
        for id_ in range(1, len(before[0].segments) + 1):
            explorer.pick(id_)
            if explorer.find("#split").is_enabled():
                explorer.press("Split")
                parts = json.loads(download(explorer, "Keep edits…").read_text())["unit_segments"]
                own = np.flatnonzero(before[0].unit_segments == id_)
                is_first = np.array(parts)[own] == parts[own[0]]
                spans_groups = bool(before[0].segments[id_ - 1].other_groups)
                gains[spans_groups, units.gain(own[is_first], own[~is_first])] = parts
                explorer.press("Undo")
        explorer.press("More segments")
        expected, _ = revised(*before, Edits(unit_segments=gains[max(gains)]), "")
        assert coloured(saved()[0]) == coloured(expected)


def coloured(analysis):
    return dict(zip(members(analysis), segment_colours(analysis), strict=True))


def test_a_csv_has_the_columns_that_get_no_map(show):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(12, 230))).add_prefix("gene ")
    listed = pd.read_csv(download(show(som_sheets.analyze(table)), "Download CSV"))
    pd.testing.assert_frame_equal(listed.iloc[:, 3:], table)


def test_the_most_similar_rows_are_the_nearest_neighbours(show):
    rng = np.random.default_rng(3)
    values = pd.DataFrame(rng.uniform(0, [1, 50, 900], (300, 3)), columns=["a", "b", "c"])
    kinds = pd.Series(rng.choice(["x", "y", "z"], 300))
    table = values.assign(kind=kinds, Name=[f"P{at:03}" for at in range(300)])
    explorer = show(som_sheets.analyze(table))
    points = ((values - values.mean()) / values.std(ddof=0)).join(pd.get_dummies(kinds) / 2**0.5)
    nearest = NearestNeighbors(n_neighbors=5).fit(points).kneighbors(return_distance=False)
    for row in (0, 17, 299):
        explorer.search(f"P{row:03}")
        shown = explorer.find(".person span.cut").all_text_contents()
        assert shown == table["Name"][nearest[row]].tolist()


def test_a_notebook_shows_it_in_a_sandbox(page, result):
    page.set_content(result._repr_html_())
    explorer = Explorer(page, page.frame_locator("iframe"))
    assert explorer.names == result.segments["Segment name"].tolist()
    assert explorer.find("body").evaluate("() => origin") == "null"
    assert len(pd.read_csv(download(explorer, "Download CSV"))) == len(result.rows)


@pytest.mark.parametrize("shape", ["hexagonal-torus", "line", "ring", "sphere", "block"])
def test_a_click_on_any_shape_selects_the_unit_that_it_names(show, shape):
    result = som_sheets.analyze(customers().head(200), shape=shape)
    explorer, hits = show(result), result.rows.groupby(["Unit row", "Unit column"]).size()
    box = explorer.find("#map").bounding_box()
    explorer.find("#map").click(position={"x": 0.15 * box["width"], "y": 0.42 * box["height"]})
    row, column = explorer.find("#details h2").text_content().split(", ")
    place = int(row.split()[-1]), int(column.split()[-1])
    assert hits.get(place, 0) == number(next(iter(explorer.tiles.values()))[0])


def odd_tables():
    rng = np.random.default_rng(0)
    yield customers().head(3), {}
    yield customers(), {"segments": 30}
    yield pd.DataFrame(rng.normal(size=(12, 400))).add_prefix("gene "), {}
    mixed = {
        "<b>Joined</b>": pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(90) * 9, "D"),
        "Huge": rng.normal(size=90) * 1e30,
        "Flag": np.where(np.arange(90) % 7, rng.integers(0, 2, 90), np.nan),
        "Likes": rng.choice(["Tea, Cake", "Tea", "Cake, Jam", "Jam", "Jam, Tea", None], 90),
        "Score": rng.normal(size=90),
    }
    yield pd.DataFrame(mixed), {"outcome": "Score"}


@pytest.mark.parametrize(("table", "options"), list(odd_tables()))
def test_odd_tables_fit_the_window_and_show_no_broken_figure(show, table, options):
    explorer = show(som_sheets.analyze(table, **options))
    explorer.find("#list").click()
    steps = (
        lambda: explorer.pick(1),
        lambda: explorer.press("Clear"),
        lambda: explorer.search("3"),
    )
    for step in steps:
        step()
        text = explorer.find("body").inner_text()
        assert not any(word in text for word in ("NaN", "undefined", "null", "Infinity", "∞"))
        scrolled = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
        assert explorer.page.evaluate(scrolled) == [1000, 600]
    assert len(pd.read_csv(download(explorer, "Download CSV"))) == len(table)


def test_no_segments_dot_hides_another(show, page):
    show(som_sheets.analyze(customers(), segments=9, ignore=["Private"], **SIZE))
    tracks = page.eval_on_selector_all(
        ".track:has(.numbered)",
        """(tracks) => tracks.map((track) =>
            [...track.querySelectorAll('.numbered')].map((it) => it.getBoundingClientRect().x))""",
    )
    assert len(tracks) > 2
    assert min(np.diff(np.sort(it)).min() for it in tracks) >= 7
