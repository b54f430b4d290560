-- Reads rules and itemsets. Returns the rules that are made of those itemsets.
SELECT rules.* FROM {{ rules }} AS rules
SEMI JOIN {{ itemsets }} AS itemsets ON rules.itemset = itemsets.id
