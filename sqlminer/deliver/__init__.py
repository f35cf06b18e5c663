"""A stored model for people and for other tools: the summary, the first screen, files and a page."""
