"""Textual similarity of researchers: the index, the affinity graph and expert finding."""
