import numpy as np
import pytest

from som_sheets.cli.opening import open_file
from tests.shared_files import shared_file
from tests.som_sheets.segments.tables import listed

# file: the class column, columns to leave out, the number of classes, the least agreement
CLASSES = {
    "penguins.csv": ("species", ["island", "sex", "year"], 3, 0.80),
    "wine.csv": ("N", [], 3, 0.87),
    "zoo.data": ("R", [], 7, 0.70),
}


def source(service, name):
    return {"tab_id": open_file(service.book, shared_file(f"data/{name}")).active_id}


def test_segments_agree_with_published_classes(service):
    with_own_count = []
    for name, (overlay, ignore, count, least) in CLASSES.items():
        options = source(service, name) | {"overlay": [overlay], "ignore": ignore}
        given, own = (service.run("analyze", **options, segments=k) for k in (count, None))
        assert min(given["agreement"].values()) >= least
        assert own["quality"]["topographic_error"] <= 0.05
        assert own["clusters"] != "none"
        with_own_count += own["agreement"].values()
    assert np.mean(with_own_count) >= 0.78


def test_species_are_not_split_again_by_sex(service):
    reply = service.run("analyze", **source(service, "penguins.csv"), overlay=["species"])
    assert reply["agreement"]["species"] > 0.9


def test_one_large_segment_with_no_divide_gives_way_to_more(service):
    options = source(service, "online_retail_2010-12-01_to_06.csv")
    segments = service.run("analyze", **options, group_by="CustomerID")["segments"]
    assert 3 <= len(segments) <= 5


def test_birds_make_a_segment(service):
    columns = listed(service, service.run("analyze", **source(service, "animals.csv")))
    pairs = set(zip(columns["Segment"], columns["feathers"], strict=True))
    assert pairs == {(1, 0), (2, 1)}


@pytest.mark.parametrize("name", ["starbucks_survey_google_forms.csv", "financial_sample.xlsx"])
def test_ticks_and_dates_are_placed_as_they_were_mapped(service, name):
    options = source(service, name)
    reply = service.run("analyze", **options)
    assert listed(service, service.run("place", **options)) == listed(service, reply)
    assert max(len(each["name"]) for each in reply["segments"]) < 80
