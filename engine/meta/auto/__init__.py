"""Auto: a portfolio of learners, scored on inner folds and blended."""
