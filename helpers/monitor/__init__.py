"""From a learner's own data to verdicts and a report."""
