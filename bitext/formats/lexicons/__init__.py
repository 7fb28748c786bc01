"""Dictionaries and translation tables as other tools keep them, one module for each format."""
