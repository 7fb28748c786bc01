"""The store: one SQLite file. Each module here owns its tables, and the queries on them."""
