"""Arrays, sparse matrices, process pools, progress and atomic writes."""
