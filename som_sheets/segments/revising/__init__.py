"""Editing a result's segments without training, and reopening a result to do so.

Every edit gives units to other segments. Rows stay on their units.
"""
