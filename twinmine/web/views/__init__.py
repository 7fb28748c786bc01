"""The pages of the workbench: each module parses a request, calls, and shows."""
