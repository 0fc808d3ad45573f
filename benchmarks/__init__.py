"""Run one with `python -m benchmarks.NAME`. docs/figures.md has their results."""

import os

from autograder.sandbox.limits import ONE_THREAD

os.environ.update(ONE_THREAD)
