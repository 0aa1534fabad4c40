"""The Python interface to runs and their results. `collegia` exports its names."""
