"""spaCy components for analysing COVID-19 disinformation."""
