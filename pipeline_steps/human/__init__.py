"""Blinded rating sheets, and the tally of their answers."""
