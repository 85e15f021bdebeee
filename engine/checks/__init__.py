"""What a table holds, and the faults in it that would mislead."""
