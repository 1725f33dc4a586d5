import pytest

from local_sheets import Workbook
from local_sheets.a1 import Area
from local_sheets.cells import trimmed
from local_sheets.importing import FileError, import_file


class Importer:
    """Imports text or bytes as a file, or a file that exists."""

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, content, **options):
        path = content
        if isinstance(content, str | bytes):
            path = self.folder / "table.csv"
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        self.book = Workbook("Test")
        imported = import_file(self.book, path, **options)
        self.tab, self.notices = imported.tab, " ".join(imported.notices)
        return [trimmed(row) for row in self.tab.values.read(self.tab.grid)]

    def column(self, *texts, **options):
        """The values of the texts, as column B of a file that says nothing else."""
        self("name\tvalue\n" + "".join(f"x\t{text}\n" for text in texts), **options)
        return [row[0] for row in self.tab.values.read(Area(1, 1, len(texts) + 1, 2))]

    def refusal(self, content, **options):
        with pytest.raises(FileError) as caught:
            self(content, **options)
        assert len(self.book.tabs) == 1
        return caught.value


@pytest.fixture
def read(tmp_path):
    return Importer(tmp_path)
