"""Figures, tables and sliders, drawn from plain arrays."""
