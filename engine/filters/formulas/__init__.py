"""Formulas that users type. They are parsed into a tree of known operations, and never run."""
