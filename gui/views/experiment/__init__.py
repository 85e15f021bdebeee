"""Evaluate → Compare → Experiment: many recipes on many data sets."""
