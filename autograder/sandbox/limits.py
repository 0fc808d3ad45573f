"""What student code may use. Times are CPU seconds, and time spent asleep counts as used."""

QUESTION_SECONDS = 8.0
"""For all of one question's cases. The reference needs about a hundredth of it."""
STATEMENT_SECONDS = 8.0
"""For a top-level statement that defines something which an answer uses."""
DOUBTFUL_SECONDS = 2.0
"""For one that is run only because it may change such a thing."""

STUCK_SECONDS = 1.5
"""An answer that spends this long in one call, on a small public case, is stuck and not slow."""

PATIENCE_SECONDS = 60.0
SHORT_SECONDS = 2.0
"""Once a submission has used up `PATIENCE_SECONDS`, this is the limit on anything further.
It is also the least that an answer gets for a retry."""
SUBMISSION_SECONDS = 180.0
"""After this, the remaining questions are left to a person."""

MEMORY_BYTES = 512 * 2**20
"""Beyond what the libraries use."""
FILE_BYTES = 8 * 2**20
SCRATCH_BYTES = 64 * 2**20
OPEN_FILES = 64
REPLY_BYTES = 8 * 2**20

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
"""To be set before numpy or torch is imported: a fork of a thread pool can hang."""
