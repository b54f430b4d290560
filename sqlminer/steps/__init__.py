"""A step is one SELECT from `sql/`. This package describes steps and what they read, and runs nothing."""
