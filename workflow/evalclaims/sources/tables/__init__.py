"""Long and wide tables, as people save them."""
