"""The embedding models and their common base class."""
