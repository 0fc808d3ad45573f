"""The tables that pass through a TA's spreadsheet: rosters, gradebooks and marks."""
