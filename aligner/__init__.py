"""From page pairs to clean sentence pairs."""
