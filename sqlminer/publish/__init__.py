"""The model's tables and views, and what is made from them."""
