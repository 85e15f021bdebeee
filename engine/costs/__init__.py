"""What mistakes cost, and deciding by that."""
