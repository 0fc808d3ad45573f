"""The marks that are made on the marking page, and how they join those in the sheets."""
