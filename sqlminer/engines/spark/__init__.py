"""Spark 4, classic and Connect."""
