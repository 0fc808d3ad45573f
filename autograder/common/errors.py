"""The two ways in which a command stops early."""


class InputError(Exception):
    """Something that the user gave is at fault. The message names the cause."""


class GraderFault(Exception):
    """The grader is at fault. This is never a student's zero."""
