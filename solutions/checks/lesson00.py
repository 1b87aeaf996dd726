"""00 Welcome: one exercise to practise on."""

from mt_classroom.tutor.exercise import Exercise

EXERCISES = {
    "to_kelvin": Exercise(
        answer=lambda celsius: celsius + 273.15,
        cases=lambda rng: [(20,), (0,), (-40.5,), (100.0,)],
        mistakes={
            "That is 273.15 below the input. A temperature in kelvin is the larger number.": (
                lambda c: c - 273.15
            ),
            "That is 273 above the input. The difference is 273.15.": lambda c: c + 273,
            "That is the input itself: nothing has been added.": lambda c: c,
            "That is 273.15 times the input. The two scales differ by an added amount.": (
                lambda c: c * 273.15
            ),
        },
        hints=(
            "0 °C is 273.15 K, and one degree is the same size on both scales.",
            "Add with +, and hand the result back with `return`.",
            "    return celsius + ...",
        ),
    ),
}
