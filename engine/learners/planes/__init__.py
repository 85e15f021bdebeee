"""Linear margins between very many pairs of classes."""
