"""The report that users pass on: one HTML file with its figures and pictures inside it."""
