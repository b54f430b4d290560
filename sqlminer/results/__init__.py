"""The stored tables: what they mean, how a run publishes them, and how commands open them."""
