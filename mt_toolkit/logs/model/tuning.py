"""Every number that tunes `Baseline`. Lesson 10 builds the method with them.

Change one only if that helps across machines: `python -m tools.benchmarks machines`.
"""

# Words that several rules use
CHANCE = 4  # so many standard deviations are more than chance
CLEARLY = 2  # so many times as much is clearly more
SMALL = 0.1  # this share is little, and the rest is nearly all

# Limits
BLOCKS = 5  # the normal rows are held out in so many blocks
AVERAGED = 20  # rows in a moving average, and steps for which a frozen sensor has stood still
MARGIN = 1.75  # a log's limits are so many times what its held-out rows need
AVERAGE_MARGIN = 2.5  # and the averages' at least so many times what most of them suggest
QUIETER = 3  # a sensor that was never this much quieter than usual is frozen at the square of it

# Drift
PIECES = 10  # what survives averaging over one such piece of the normal rows is drift
BY_LUCK = 1.5  # an average of n rows may keep BY_LUCK / n of the variance of pure noise
ROOM = 40  # in a unit space, drifting variance counts so many times more
AVERAGE_ROOM = 10  # and so many times more again in the unit space of the averages
LOOSE = 0.02  # a relation between drifting sensors may slip by this share of their variance
OWN_ROOM = 6  # the standard deviations that a sensor which only drifts adds to its own limit
SHORT = 700  # a log of so few rows has shown so little that each sensor's own limit is doubled

# States and odd rows
FEWEST_ROWS = 10  # in a baseline, or in a state
RARE = 0.05  # fewer rows than this share may be odd rows; more may be a state

# Columns
SELDOM = 200  # a setting is moved once in so many rows, at most
FEW_VALUES = 10  # and has at most so many values
SMALLEST_CODE = 100  # a lot number has at least three digits
