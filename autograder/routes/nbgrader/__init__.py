"""nbgrader: the course folder, its cells and its gradebook."""
