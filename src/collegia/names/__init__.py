"""Personal names: parsing, author lists, normalization, compatibility and lookup."""
