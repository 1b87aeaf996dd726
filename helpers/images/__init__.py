"""Pictures as rows of numbers."""
