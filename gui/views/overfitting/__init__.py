"""Whether the selected run overfits, in three pictures."""
