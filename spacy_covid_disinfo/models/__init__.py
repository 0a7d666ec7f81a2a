"""Encoders, heads and their export."""
