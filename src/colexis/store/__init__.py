"""The two graph stores behind one interface, their named queries and the read-only console."""
