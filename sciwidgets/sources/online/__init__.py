"""The online services, and the full text that they lead to."""
