"""Lexicons as wholes: building, importing and exporting, merging, pruning and composing."""
