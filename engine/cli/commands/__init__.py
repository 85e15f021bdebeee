"""One module for each name in `names.COMMANDS`.

Its docstring is its line of help. `add_options(command)` says what can be typed, and
`perform(options)` does the work and gives the exit status.
"""
