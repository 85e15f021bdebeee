"""Explain: what the selected run's model relies on, and why a row gets its answer."""
