"""Topic models, and the topics of authors, papers, edges and communities."""
