"""Views of the data and of the selected run."""
