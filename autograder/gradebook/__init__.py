"""Grade a class into an output folder, and keep that folder true from one run to the next."""
