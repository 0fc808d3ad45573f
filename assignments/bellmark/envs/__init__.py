"""The course's environments. All of them follow the Gymnasium API."""
