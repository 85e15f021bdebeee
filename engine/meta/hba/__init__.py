"""The Homogeneity-Based Algorithm."""
