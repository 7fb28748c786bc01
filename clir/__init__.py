"""Indexes, query translation, ranking and experiments."""
