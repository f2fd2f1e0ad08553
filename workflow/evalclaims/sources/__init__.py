"""Everything that makes a results table: files, logs, the testbed and language models."""
