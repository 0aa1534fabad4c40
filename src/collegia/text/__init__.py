"""Tokenization, vocabularies, stop words and phrases."""
