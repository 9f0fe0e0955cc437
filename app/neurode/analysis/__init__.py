"""Facts about a learning task that are computed from the data, not read from a run."""
