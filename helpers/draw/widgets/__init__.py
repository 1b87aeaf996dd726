"""The lessons' sliders. Each function returns a picture that follows its controls."""

from helpers.draw.widgets.acceptance import acceptance
from helpers.draw.widgets.alarms import causes, report_causes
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
from helpers.draw.widgets.periods import normal_period
from helpers.draw.widgets.photos import spoil_a_photo
from helpers.draw.widgets.sounds import growing_fault
from helpers.draw.widgets.waves import saved_decimals, wave
