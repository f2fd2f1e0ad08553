"""The results table, its matrix, votes, and Parquet on disk."""
