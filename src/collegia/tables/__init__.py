"""The tables that stages exchange: one module per stage declares the columns of its results."""
