"""Finding the nearest of many dense rows."""
