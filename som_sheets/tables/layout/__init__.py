"""Where the table, its header and its rows of data are."""
