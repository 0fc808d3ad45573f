"""From a submitted file to the statements that its answers depend on. Nothing here runs them."""
