"""This package reads incoming mail, from its bytes to what was meant. It has no side effects."""
