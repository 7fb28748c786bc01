"""Scoring sentence pairs, and telling why the bad ones are bad."""
