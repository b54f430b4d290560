"""One module for each command. The package's top level exports their functions."""
