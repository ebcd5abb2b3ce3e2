"""Judging whether a document supports a claim."""
