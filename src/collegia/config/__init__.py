"""The configuration: its schema, defaults and validation."""
