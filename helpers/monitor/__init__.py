"""From a learner's table, recording or photos to verdicts and a report. Start at baseline.py."""
