"""The selected run's tree as a picture, in Classify."""
