"""The spaCy components, one module each."""
