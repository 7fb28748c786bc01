"""From sentence pairs to word links and lexicons."""
