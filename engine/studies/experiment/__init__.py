"""Experiments: every recipe on every data set, and what the scores show."""
