"""The lessons' sliders. Each function returns a picture that follows its controls."""

from helpers.widgets.alarms import causes, report_causes
from helpers.widgets.distances import probability_ellipse, three_rows
from helpers.widgets.images import TrainingProgress, image_verdict, latent_walk
from helpers.widgets.limits import false_alarms, threshold
from helpers.widgets.waves import saved_decimals, wave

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
