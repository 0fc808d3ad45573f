pytest_plugins = [f"tests.fixtures.{name}" for name in ("commands", "desk", "notebooks")]
