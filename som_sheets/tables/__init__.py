"""A grid of cells to a typed table, as people really bring it."""
