"""Filters, which prepare a table for learning. `catalogue` lists them for the user."""
