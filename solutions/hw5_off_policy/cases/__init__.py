"""The inputs of homework 5's questions, built so that each mistake shows."""
