"""What a run's source tells beyond what sells together. docs/customers.md has the methods."""
