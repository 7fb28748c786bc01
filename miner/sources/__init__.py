"""Pages that need no crawl: folders and WARC files."""
