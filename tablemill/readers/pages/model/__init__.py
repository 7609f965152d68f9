"""The two graph networks that find and cut tables, and the features that they read."""
