"""From lines to frequent itemsets: the measures, the engines and the choice between them."""
