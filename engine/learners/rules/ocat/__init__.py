"""One Clause At a Time: a logical formula for each class."""
