"""What `export` adds to the corpus in a store: splits, whole documents and a data card."""
