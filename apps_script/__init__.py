"""The Apps Script project: its sources, as package data, and the two files made from them."""

from apps_script.bundling import FOLDER, bundle, source_names

__all__ = ["FOLDER", "bundle", "source_names"]
