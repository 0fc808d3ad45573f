"""The course file: points, hints and lateness. Only a change to its seed needs a regrade."""
