"""The commands: each module parses, calls a function of `twinmine.api`, and prints."""
