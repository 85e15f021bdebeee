"""What a model relies on, and why a row gets its answer. Any model will do: it is only asked."""
