"""An audit's files on disk: which are out of date, and how they are made again."""
