"""Where samplers put their new rows, and what that did for the rare class."""
