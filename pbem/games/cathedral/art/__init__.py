"""The board's art, described once as shapes and painted as SVG or as a picture."""
