"""One module for each file format that other tools read or write."""
