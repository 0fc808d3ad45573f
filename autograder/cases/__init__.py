"""What an answer is run on, and what it is compared with: cases, the reference and its versions."""
