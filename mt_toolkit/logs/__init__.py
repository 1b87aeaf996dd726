"""From a table of normal rows to verdicts on new ones. Start at baseline.py."""
