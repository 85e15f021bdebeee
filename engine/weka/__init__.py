"""Schemes as Weka copies them, turned into recipes."""
