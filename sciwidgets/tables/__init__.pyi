from .reading import read_table as read_table
