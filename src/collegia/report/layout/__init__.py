"""Two-level network layouts: groups are positioned first, and then the members of each."""
