"""Community detection, salient members, stability, labels and quality metrics."""
