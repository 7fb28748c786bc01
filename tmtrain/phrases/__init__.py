"""Phrase pairs from word links, and the terms among them."""
