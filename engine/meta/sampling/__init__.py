"""Rebalancing the classes of the training rows. `catalogue` lists the samplers for the user."""
