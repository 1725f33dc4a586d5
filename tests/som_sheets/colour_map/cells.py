"""Reading and editing a colour map's tab as a person does."""

import re

from local_sheets import by_hand


def position(name):
    letters, number = re.fullmatch(r"([A-Z]+)(\d+)", name).groups()
    column = sum(26**place * (ord(letter) - 64) for place, letter in enumerate(letters[::-1]))
    return int(number) - 1, column - 1


def value(tab, name):
    return tab.value(*position(name))


def type_into(book, tab, name, text):
    by_hand.type_into(book, tab, *position(name), text)


def codes(tab, rows=11, columns=11):
    return [[tab.value(2 + row, 2 + column) for column in range(columns)] for row in range(rows)]


def fills_below(tab, row, left, rows=11, columns=11):
    return [[tab.fill(row + 1 + r, left + c) for c in range(columns)] for r in range(rows)]


def fills(tab, rows=11, columns=11):
    return fills_below(tab, 1, 2, rows, columns)


def bordered(tab, styles):
    """The cells with such a border all round. An edge may be stored on either side of it."""

    def edges(row, column):
        look = tab.format(row, column)
        yield look.top or tab.format(row - 1, column).bottom
        yield look.bottom or tab.format(row + 1, column).top
        yield look.left or tab.format(row, column - 1).right
        yield look.right or tab.format(row, column + 1).left

    return {
        (row, column)
        for row in range(1, tab.row_count)
        for column in range(1, tab.column_count)
        if all(edge and edge.style in styles for edge in edges(row, column))
    }


def texts(tab):
    return [value for row in tab.values.rows for value in row if isinstance(value, str)]


def find(tab, start):
    """The first cell whose text starts so."""
    cells = ((r, c, v) for r, row in enumerate(tab.values.rows) for c, v in enumerate(row))
    return next((r, c) for r, c, v in cells if isinstance(v, str) and v.startswith(start))


def beside(tab, start, down=0):
    """The columns and texts to the right of a caption, or so many rows below that."""
    row, column = find(tab, start)
    values = enumerate(tab.values.rows[row + down])
    return {at: text for at, text in values if at > column and text is not None}


def contents(tab):
    """Everything that a person can see on the tab."""
    return {
        (row, column): (tab.entered(row, column), tab.note(row, column), tab.format(row, column))
        for row in range(tab.row_count)
        for column in range(tab.column_count)
    }
