"""The crawl's own process: reads a job from its parent, runs it in Scrapy, and writes its events.

It ends the moment that its parent closes the pipe or dies. That is safe, as the store is whole at
every moment.
"""

import gc
import logging
import os
import pickle
import sys
import threading


def _exit_with_parent() -> None:
    while os.read(sys.stdin.fileno(), 1):
        pass
    os._exit(0)


def main() -> None:
    events = os.fdopen(os.dup(sys.stdout.fileno()), "wb", buffering=0)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    try:
        job = pickle.load(sys.stdin.buffer)
    except (EOFError, pickle.UnpicklingError):
        return
    threading.Thread(target=_exit_with_parent, daemon=True).start()

    # Pages make many small tuples and few cycles, so the default would collect far too often.
    gc.set_threshold(50_000)

    import orjson
    from scrapy import signals
    from scrapy.crawler import AsyncCrawlerProcess
    from scrapy.settings import Settings

    from miner.crawl.spiders import JobSpider

    def send(item: object) -> None:
        try:
            events.write(orjson.dumps(item) + b"\n")
        except BrokenPipeError:
            os._exit(0)

    settings = Settings({"LOG_LEVEL": "ERROR"}, "cmdline")
    settings.setmodule("miner.crawl.settings")
    process = AsyncCrawlerProcess(settings)
    crawler = process.create_crawler(JobSpider)
    logging.getLogger("job").addFilter(lambda _: False)  # the parent reports its errors
    crawler.signals.connect(send, signals.item_scraped)
    process.crawl(crawler, name="job", job=job)
    process.start(install_signal_handlers=False)
    if not crawler.stats.get_value("spider_exceptions/count"):
        send({"ended": True})


if __name__ == "__main__":
    main()
    os._exit(0)  # nothing is left to write, and a name lookup may still hang in a thread
