"""Matches, events, lineages and roles of communities across periods."""
