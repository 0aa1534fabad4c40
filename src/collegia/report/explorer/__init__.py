"""The explorer: a run's results as one self-contained HTML page."""
