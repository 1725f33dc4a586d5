from local_sheets import by_hand
from tests.som_sheets.segments.tables import add, analyze, blobs


def titles(service):
    return [tab.title for tab in service.book.tabs]


def test_a_result_goes_whole_and_others_and_copies_stay(service):
    source = add(service, blobs())
    first = service.run("analyze", **source)
    service.run("analyze", **source)
    copy = by_hand.duplicate(service.book, service.tab(first, 1))
    before = titles(service)
    asked = service.run("remove", tab_id=first["tabs"][1]["id"], dry_run=True)
    assert (asked["tabs"], titles(service)) == (first["tabs"], before)
    service.run("remove", tab="Segments Rows")
    ends = "Report", "Rows", "Profiles", "Maps", "Codebook", "Method", "Model", "Snapshot"
    gone = {f"Segments {end}" for end in ends}
    assert set(before) - set(titles(service)) == gone
    assert service.refusal("remove", tab_id=copy.id)["code"] == "not_a_result"


def test_a_placement_goes_without_its_result(service):
    source = add(service, blobs())
    service.run("analyze", **source)
    before = titles(service)
    service.run("remove", tab_id=service.run("place", **source)["tabs"][0]["id"])
    assert titles(service) == before


def test_a_users_tab_is_never_removed(service):
    lookalike = add(service, blobs(), "Segments Rows")
    for named in (lookalike, {}):
        assert service.refusal("remove", **named)["code"] == "not_a_result"


def test_the_last_visible_tabs_are_kept(service):
    reply = analyze(service, blobs())
    for tab in service.book.tabs[:2]:
        by_hand.delete(service.book, tab)
    assert service.refusal("remove", tab_id=reply["tabs"][0]["id"])["code"] == "last_tab"
