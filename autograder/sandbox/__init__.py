"""Run student code in confined forks of a clean server. Nothing here imports a secret."""
