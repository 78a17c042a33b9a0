"""The scatter plot of a table."""
