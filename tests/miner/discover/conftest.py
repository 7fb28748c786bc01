from tests.miner.crawl.conftest import at_home, serve

__all__ = ["at_home", "serve"]
