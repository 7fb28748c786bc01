"""Joins the stages of mining. Only this package knows the loop in which they teach each other."""
