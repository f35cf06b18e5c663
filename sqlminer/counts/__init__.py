"""Counts given itemsets in the baskets, whatever their support: in SQL, or in the kernel."""
