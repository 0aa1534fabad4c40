"""Reading of input files into records.

The layers, from low to high, are the modules of this package that define sources, records and the
format interface; `tabular`; `formats`; and `reader` and `user_tables`, the entry points.
"""
