"""The workbench: a local web site to inspect, correct and search what was mined."""
