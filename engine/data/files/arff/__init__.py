"""ARFF, the format of Weka, and its dialect in KEEL."""
