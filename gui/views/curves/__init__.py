"""Evaluate → Curves: ROC, precision-recall, calibration, and a threshold to try."""
