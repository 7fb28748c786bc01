"""Ways from the words of a query to the terms of documents in another language."""
