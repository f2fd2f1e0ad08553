"""A package per question, with its settings, computation, figures and part of the report."""
