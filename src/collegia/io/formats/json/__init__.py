"""JSON and JSON Lines formats."""
