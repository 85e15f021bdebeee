"""Seeing overfitting, and avoiding it."""
