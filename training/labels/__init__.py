"""Rebuilds the data of tablemill/labels."""
