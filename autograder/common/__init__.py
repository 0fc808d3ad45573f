"""What every other package uses: errors, files, seeds and results."""
