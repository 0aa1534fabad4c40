"""Periods and their co-authorship graphs."""
