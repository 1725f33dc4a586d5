"""Writing notes. XlsxWriter's own escaping alters text such as _x0000_x0000_."""

import xlsxwriter
from xlsxwriter.comments import Comments
from xlsxwriter.packager import Packager

from worksheets.xlsx.rows import with_escapes


class Workbook(xlsxwriter.Workbook):  # type: ignore[misc]
    """Escapes notes as cells are escaped."""

    def _get_packager(self) -> Packager:
        return _Packager()


class _Packager(Packager):  # type: ignore[misc]
    def _write_comment_files(self) -> None:
        with_notes = [sheet for sheet in self.workbook.worksheets() if sheet.has_comments]
        for number, worksheet in enumerate(with_notes, 1):
            comments = _Comments()
            comments._set_xml_writer(self._filename(f"xl/comments{number}.xml"))
            comments._assemble_xml_file(worksheet.comments_list)


class _Comments(Comments):  # type: ignore[misc]
    _escape_control_characters = staticmethod(with_escapes)
