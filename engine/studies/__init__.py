"""Further work on finished runs: graphs, tests and comparisons."""
