"""Lesson 07's settings cell."""
