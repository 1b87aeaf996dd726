"""The learner's folder, and JupyterLab."""
