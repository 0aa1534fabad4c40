"""A run directory: its saved settings, the files that collegia wrote, and their status."""
