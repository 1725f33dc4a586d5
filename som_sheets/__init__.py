"""Self-organizing maps for tables, pictures and spreadsheets."""
