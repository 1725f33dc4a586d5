"""Files as tabs of typed cells. Rows keep their numbers, and the file is only ever read."""

from local_sheets.importing.errors import FileError
from local_sheets.importing.files import Imported, import_file, import_workbook

__all__ = ["FileError", "Imported", "import_file", "import_workbook"]
