"""The parts of Preprocess."""
