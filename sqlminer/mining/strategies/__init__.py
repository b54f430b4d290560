"""Ways to arrange the passes over the baskets. Each ends in exactly the result of the plain search."""
