"""What runs the course: the checks, the learner's folder and JupyterLab."""
