pytest_plugins = [f"tests.fixtures.{name}" for name in ("browser", "commands", "desk", "notebooks")]
