"""The lessons' sliders. Each function returns a picture that follows its controls."""

from helpers.draw.widgets.alarms import causes, report_causes
from helpers.draw.widgets.distances import probability_ellipse, three_rows
from helpers.draw.widgets.images import TrainingProgress, image_verdict, latent_walk
from helpers.draw.widgets.limits import false_alarms, threshold
from helpers.draw.widgets.waves import saved_decimals, wave

__all__ = [
    "TrainingProgress",
    "causes",
    "false_alarms",
    "image_verdict",
    "latent_walk",
    "probability_ellipse",
    "report_causes",
    "saved_decimals",
    "three_rows",
    "threshold",
    "wave",
]
