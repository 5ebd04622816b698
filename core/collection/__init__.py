"""The labelled images in whatever a user uploads."""
