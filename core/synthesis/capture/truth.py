"""Ground truth."""

LABELS = {"skin": 0, "sclera": 1, "iris": 2, "pupil": 3, "lash": 4, "reflection": 5}
"""The values of a label map."""
