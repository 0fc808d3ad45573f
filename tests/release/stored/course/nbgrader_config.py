c = get_config()

# Bellmark grades its own assignments, confined. Keep these two lines last.
from autograder.routes.nbgrader_steps import configure
configure(get_config())
