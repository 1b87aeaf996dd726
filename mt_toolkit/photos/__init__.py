"""Lesson 12: from photos of good parts to verdicts on new ones."""
