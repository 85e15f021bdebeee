"""The selected run's rows, and HBA's spheres over them."""
