"""From lines to frequent itemsets and rules. Python picks the next step, and sees only counts."""
