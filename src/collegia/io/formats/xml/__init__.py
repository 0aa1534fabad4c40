"""XML formats. Each dialect is a table of paths, which one shared reader evaluates."""
