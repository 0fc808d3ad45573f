"""The ways in which a homework reaches a course: Gradescope, nbgrader, otter and pytest.

Each route has a builder, and a part that runs on the platform and hands the saved file to `Grader`.
"""
