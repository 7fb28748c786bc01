"""A default Scrapy `CrawlSpider`, the crawler's peer: `python -m benchmarks.crawling_peer URL`.

It prints how many pages it fetched. It stores nothing, and does not log.
"""

import sys
from urllib.parse import urlsplit


def main(url: str) -> None:
    from scrapy.crawler import CrawlerProcess
    from scrapy.linkextractors import LinkExtractor
    from scrapy.spiders import CrawlSpider, Rule

    spider = type(
        "Peer",
        (CrawlSpider,),
        {"name": "peer", "rules": [Rule(LinkExtractor())], "start_urls": [url]},
    )
    quiet = dict.fromkeys(("LOG_ENABLED", "TELNETCONSOLE_ENABLED", "REMOTE_CONTROL_ENABLED"), False)
    process = CrawlerProcess(quiet | {"LOG_LEVEL": "ERROR"})
    crawler = process.create_crawler(spider)
    process.crawl(crawler, allowed_domains=[urlsplit(url).hostname])
    process.start()
    print(crawler.stats.get_value("downloader/response_status_count/200", 0))


if __name__ == "__main__":
    main(sys.argv[1])
