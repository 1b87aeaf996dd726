"""Lesson 11: from recordings to rows for a baseline."""
