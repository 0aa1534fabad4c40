"""The paths of each XML vocabulary, one module per publisher or standard."""
