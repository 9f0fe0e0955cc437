"""The parts of a document and their checks."""
