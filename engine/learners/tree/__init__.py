"""The decision tree: C4.5 as Weka grows it, and six other ways to prune."""
