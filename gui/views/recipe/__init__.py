"""The recipe's form, and Start."""
