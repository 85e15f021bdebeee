"""The trees of a random forest."""
