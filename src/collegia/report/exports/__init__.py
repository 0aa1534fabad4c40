"""The results as files for other programs: Gephi, VOSviewer, graph libraries and spreadsheets."""
