"""PART: a list of rules, each the best leaf of a partial C4.5 tree."""
