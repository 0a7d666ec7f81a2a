"""Data preparation, fitting and scoring."""
