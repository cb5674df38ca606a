"""Moves as text, in English and Czech."""
