"""The command line: a thin second door to the engine. It starts in main.py."""
