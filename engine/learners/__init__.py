"""The learners that work directly on rows. `meta.catalogue` lists them for the user."""
