"""Scrapy's download handler for http and https."""

from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.http import Response

from miner.crawl.spiders import JobSpider


class GuardedHandler(BaseDownloadHandler):
    """Hands each request to the spider's client, which knows the addresses that were named."""

    async def download_request(self, request: Request) -> Response:
        spider = self.crawler.spider
        assert isinstance(spider, JobSpider)
        headers = {name.decode(): value[0].decode() for name, value in request.headers.items()}
        answer = await spider.client.download(request.url, headers)
        return Response(request.url, answer.status, answer.headers, answer.body)
