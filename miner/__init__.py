"""From sites to page pairs."""
