# Every kernel runs this first, so that even a first cell gets help with full-width characters.
__import__("helpers")
