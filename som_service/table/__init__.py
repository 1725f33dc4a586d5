"""Reading a table as people really bring it."""

from som_service.table.model import Column, LeftOut, Table, TableRecipe
from som_service.table.reading import read_table

__all__ = ["Column", "LeftOut", "Table", "TableRecipe", "read_table"]
