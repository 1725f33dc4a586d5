"""Reading a table as people really bring it."""

from som_service.table.model import Column, LeftOut, Table, TableRecipe

__all__ = ["Column", "LeftOut", "Table", "TableRecipe"]
