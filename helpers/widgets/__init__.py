"""The lessons' sliders. Each function returns a picture that follows its controls."""

from helpers.widgets.distances import probability_ellipse, three_rows
from helpers.widgets.waves import saved_decimals, wave

__all__ = ["probability_ellipse", "saved_decimals", "three_rows", "wave"]
