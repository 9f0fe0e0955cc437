"""The HTTP server: thin routes over `neurode.operations`, and the page."""
