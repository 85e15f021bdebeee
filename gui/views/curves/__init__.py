"""Evaluate → Curves: one plot at a time, and a threshold to try."""
