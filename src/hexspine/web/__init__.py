"""The page: what it asks of Python, the server, and the static site."""
