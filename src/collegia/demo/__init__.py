"""A synthetic research field with planted groups and events, in the format of an ISTEX corpus."""
