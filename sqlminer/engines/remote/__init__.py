"""The database behind --from. It is only read, and nothing is mined there."""
