"""A baseline's verdicts as tables, sentences and files."""
