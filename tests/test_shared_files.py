import pytest

from tests.shared_files import shared_file


@pytest.mark.parametrize(("required", "outcome"), [("1", pytest.fail), ("", pytest.skip)])
def test_a_missing_file_fails_the_test_only_where_it_is_required(monkeypatch, required, outcome):
    monkeypatch.setenv("REQUIRE_SHARED", required)
    with pytest.raises((pytest.fail.Exception, pytest.skip.Exception)) as caught:
        shared_file("no-such-file")
    assert caught.type is outcome.Exception
