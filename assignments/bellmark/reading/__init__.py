"""From a saved file to its answers. The grader and a notebook's last cell both read with this."""
