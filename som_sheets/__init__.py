"""Self-organizing maps for tables, pictures and spreadsheets.

    result = som_sheets.analyze(table, overlay=["Churn"])  # a DataFrame or a path
    result.segments, result.rows
    result.place(new_table).rows
    result.save("result.xlsx")
    som_sheets.load("result.xlsx")

Whatever cannot be done raises RefusalError.
"""

TYPE_CHECKING = False  # Type checkers take this for typing's, which is slow to import.
if TYPE_CHECKING:
    from som_sheets.python import (
        LoadedResult,
        MappedResult,
        PlacedResult,
        RefusalError,
        Result,
        Sheet,
        analyze,
        load,
    )

__all__ = [
    "LoadedResult",
    "MappedResult",
    "PlacedResult",
    "RefusalError",
    "Result",
    "Sheet",
    "analyze",
    "load",
]


def __getattr__(name: str) -> object:
    """On first use, since the service and the command line import this package too."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from som_sheets import python

    return getattr(python, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
