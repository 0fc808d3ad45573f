"""Load a homework, and refuse one that could give a wrong grade."""
