"""Worksheets in memory and as xlsx files. Knows neither Google's API nor SOMs."""
