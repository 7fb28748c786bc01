"""Scrapy's settings, for `scrapy crawl` and for twinmine's own crawl alike."""

from scrapy.settings import default_settings

BOT_NAME = "twinmine"
SPIDER_MODULES = ["miner.crawl.spiders"]
TWISTED_REACTOR_ENABLED = False
LOG_LEVEL = "INFO"

# Neither may listen on a port.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
EXTENSIONS = {
    name: None
    for name in default_settings.EXTENSIONS_BASE
    if name.endswith(("TelnetConsole", "RemoteControl"))
}

DOWNLOAD_HANDLERS = dict.fromkeys(default_settings.DOWNLOAD_HANDLERS_BASE) | {
    "http": "miner.crawl.handler.GuardedHandler",
    "https": "miner.crawl.handler.GuardedHandler",
}

# `Fetcher` does their work (robots.txt, pace, retries, redirects, cookies) by stricter rules.
DOWNLOADER_MIDDLEWARES = dict.fromkeys(default_settings.DOWNLOADER_MIDDLEWARES_BASE)
CONCURRENT_REQUESTS = 0
CONCURRENT_REQUESTS_PER_DOMAIN = 128
RESPONSE_MAX_ACTIVE_SIZE = 0
