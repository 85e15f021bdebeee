"""Parts that any view can use. They know nothing of the shared state."""
