"""Results as files and frames for people and other systems."""
