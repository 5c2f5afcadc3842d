"""A table measured in inches, for the games that are played on one."""
