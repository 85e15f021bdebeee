"""What boosted trees are made of: LightGBM grows them, and they are then kept as plain arrays."""
