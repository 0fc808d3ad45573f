"""One folder for each homework's secrets: lesson, questions, mistakes and variants."""
