# As it stands, this runs the synthetic demo. config/README.md describes every setting.

# Files, directories, globs or archives. With none, the demo corpus is generated.
inputs: []

# `auto`, a list such as [2000-2005, 2006-2010], or {window: 5}.
periods: auto

seed: 1
