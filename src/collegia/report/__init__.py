"""Layouts, the explorer, figures, exports, the methods text and provenance."""
