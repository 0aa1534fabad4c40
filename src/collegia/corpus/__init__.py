"""From input records to papers: deduplication, record fusion and the ingestion report."""
