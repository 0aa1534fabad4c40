"""Author name disambiguation: blocking, features, scoring, clustering, overrides and review."""
