"""Findings, charts and tables, as a document that the page and the terminal both show."""
