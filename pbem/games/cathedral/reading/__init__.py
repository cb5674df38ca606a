"""This package reads a move of the Red Cathedral from what a reply says."""
