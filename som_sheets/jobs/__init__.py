"""What every job on a spreadsheet is given and returns."""
