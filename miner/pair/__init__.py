"""From a site's pages to its page pairs."""
