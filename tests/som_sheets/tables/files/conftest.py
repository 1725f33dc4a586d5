import numpy as np
import pytest

from som_sheets.errors import RefusalError
from som_sheets.tables.decisions import DecisionLog
from som_sheets.tables.files import FileOptions, read_file
from som_sheets.tables.options import TableOptions
from som_sheets.tables.values.columns import SourceColumn, read_values
from som_sheets.tables.values.reporting import report_values


class FileReader:
    """Reads text or bytes as a file, or a file that exists."""

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, content, **options):
        """The rows, with numbers for what reads as one and None for an empty cell."""
        path = content
        if isinstance(content, str | bytes):
            path = self.folder / "table.csv"
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        self.grid = read_file(path, FileOptions(**options))
        self.notices = " ".join(self.grid.notices)
        figures = [
            cells.figures() if self.grid.is_text else cells.numbers for cells in self.grid.columns
        ]
        rows = [list(row) for row in zip(*map(either, figures, self.grid.columns), strict=True)]
        for row in rows:
            while row and row[-1] is None:
                row.pop()
        return rows

    def values(self, content, top=1, **options):
        """The rows below the header, once each column is settled."""
        self(content)
        grid, rows = self.grid, np.arange(top, len(self.grid.rows))
        columns = [
            SourceColumn(cells.text(0), at, cells.take(rows), grid.rows[rows])
            for at, cells in enumerate(grid.columns)
        ]
        options = TableOptions(blank_codes=[], **options)
        self.columns = read_values(columns, options, grid.usual_mark, {}, {})
        for column in self.columns:
            if column.doubt:
                raise column.doubt
        report_values(self.columns, log := DecisionLog(), is_text=True)
        self.notices = " ".join(log.notices)
        found = [
            [None if np.isnan(value) else value for value in each.values.tolist()]
            if each.kind != "text"
            else [cell or None for cell in each.cells]
            for each in self.columns
        ]
        return [list(row) for row in zip(*found, strict=True)]

    def column(self, *texts, **options):
        """The values of the texts, as column B of a file that says nothing else."""
        content = "name\tvalue\n" + "".join(f"x\t{text}\n" for text in texts)
        return [row[1] for row in self.values(content, **options)]

    def refusal(self, content, **options):
        with pytest.raises(RefusalError) as caught:
            self(content, **options)
        return caught.value

    def doubt(self, content, **options):
        with pytest.raises(RefusalError) as caught:
            self.values(content, **options)
        return caught.value


def either(figures, cells):
    return [(cell or None) if np.isnan(it) else it for it, cell in zip(figures, cells, strict=True)]


@pytest.fixture
def read(tmp_path):
    return FileReader(tmp_path)
