"""The lessons' sliders. Each function returns a picture that follows its controls."""

from helpers import toolkit_widget as __getattr__  # the sliders of lessons 07, 11 and 12
from helpers.draw.widgets.acceptance import acceptance
from helpers.draw.widgets.blame import causes
from helpers.draw.widgets.distances import probability_ellipse, three_rows
from helpers.draw.widgets.few_rows import estimates
from helpers.draw.widgets.images import TrainingProgress, image_verdict, latent_walk
from helpers.draw.widgets.limits import false_alarms, threshold
from helpers.draw.widgets.machines import (
    block_limit,
    level_and_average,
    level_and_jump,
    stretched_ellipse,
)
from helpers.draw.widgets.waves import saved_decimals, wave
