"""The parser that ships: one small encoder with tag, span and arc heads."""
