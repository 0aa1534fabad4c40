"""One module per rule, with a function of the same name that takes a `ResultStore`."""
