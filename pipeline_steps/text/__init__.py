"""Sentences, words, names, numbers and language."""
