"""Splitting rows for testing, and scoring the predictions."""
