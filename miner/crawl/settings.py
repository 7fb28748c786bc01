"""Scrapy's settings, for `scrapy crawl` and for twinmine's own crawl alike."""

BOT_NAME = "twinmine"
SPIDER_MODULES = ["miner.crawl.spiders"]
TWISTED_REACTOR_ENABLED = False
LOG_LEVEL = "INFO"

# Neither may listen on a port.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
EXTENSIONS_BASE = {"scrapy.extensions.feedexport.FeedExporter": 0}

# No file:, data:, ftp: or s3:.
DOWNLOAD_HANDLERS_BASE = dict.fromkeys(("http", "https"), "miner.crawl.handler.GuardedHandler")
DOWNLOAD_HANDLERS = DOWNLOAD_HANDLERS_BASE | {"ftp": None, "ftps": None}  # Scrapy puts these back

# `Fetcher` does their work (robots.txt, pace, retries, redirects, cookies) by stricter rules.
DOWNLOADER_MIDDLEWARES_BASE: dict[str, int] = {}
SPIDER_MIDDLEWARES_BASE: dict[str, int] = {}
CONCURRENT_REQUESTS = 0
CONCURRENT_REQUESTS_PER_DOMAIN = 128
RESPONSE_MAX_ACTIVE_SIZE = 0
