"""Translations from text that is not parallel: links, brackets and comparable corpora."""
