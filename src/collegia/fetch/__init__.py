"""Downloading a corpus from ISTEX, OpenAlex or the NIPS archive."""
