import errno
import io
import os

import pytest

from som_sheets.errors import RefusalError
from som_sheets.output import check_writable, replacing
from tests.permissions import public_folder, unprivileged


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "budget.xlsx"
    path.write_bytes(b"old")
    return path


def save(path, then=str):
    with replacing(path) as file:
        file.write(b"new")
        then()


def test_the_old_file_stands_until_the_new_one_is_whole(old):
    with replacing(old) as file:
        file.write(b"new")
        file.flush()
        assert old.read_bytes() == b"old"
    assert (old.read_bytes(), list(old.parent.iterdir())) == (b"new", [old])


@pytest.mark.parametrize(
    ("error", "raised"),
    [
        (OSError(errno.ENOSPC, "No space left"), RefusalError),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
def test_a_failure_half_way_leaves_only_the_old_file(old, error, raised):
    def fail():
        raise error

    with pytest.raises(raised):
        save(old, fail)
    assert (old.read_bytes(), list(old.parent.iterdir())) == (b"old", [old])


def test_permissions_and_links_are_kept(old):
    old.chmod(0o640)
    link = old.with_name("link.xlsx")
    link.symlink_to(old.name)
    save(link)
    assert (link.is_symlink(), old.read_bytes(), old.stat().st_mode & 0o777) == (
        True,
        b"new",
        0o640,
    )


def test_a_new_file_gets_the_usual_permissions(old):
    save(new := old.with_name("n" * 250 + ".xlsx"))
    assert new.stat().st_mode == old.stat().st_mode


def test_the_file_may_be_written_as_text(old):
    with replacing(old) as file, io.TextIOWrapper(file) as text:
        text.write("new")
    assert old.read_text() == "new"


@pytest.mark.parametrize("act", [save, check_writable])
@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("no/such.xlsx", "no such file or directory"),
        ("n" * 300, "file name too long"),
        ("pipe", "not an ordinary file"),
        ("no/\x1b[2J\udcff", "no/\ufffd\\[2J\ufffd cannot be saved"),
    ],
)
def test_a_name_that_cannot_be_written_gets_a_sentence(tmp_path, act, name, reason):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(RefusalError, match=reason):
        act(tmp_path / name)
    assert [path.name for path in tmp_path.iterdir()] == ["pipe"]


@pytest.mark.parametrize(
    ("folder_mode", "file_mode", "reason"),
    [(0o555, 0o666, "permission denied"), (0o777, 0o444, "read-only")],
)
def test_what_is_read_only_is_not_replaced(folder_mode, file_mode, reason):
    with public_folder() as folder:
        (old := folder / "budget.xlsx").write_bytes(b"old")
        old.chmod(file_mode)
        folder.chmod(folder_mode)
        with unprivileged(), pytest.raises(RefusalError, match=reason):
            save(old)
        assert old.read_bytes() == b"old"
