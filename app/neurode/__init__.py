"""Neurode: draw a neural network, run it, and train it one explained step at a time."""
