"""The crawler. Only `spiders`, `handler` and `child` import Scrapy, and only in its own process."""
