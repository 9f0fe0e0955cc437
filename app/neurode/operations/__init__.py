"""What the product does, as plain functions from a request to its reply. No server is needed."""
