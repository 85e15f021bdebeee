"""Scores, curves and costs of predictions."""
