"""Tables: their shape, and reading, writing and preparing them."""
