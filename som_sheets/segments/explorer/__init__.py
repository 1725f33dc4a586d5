"""The explorer: one page, for the dialog, a file and a notebook. `static/` holds its parts."""
