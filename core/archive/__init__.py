"""The zip that a job delivers: written in parts, read as one file."""
