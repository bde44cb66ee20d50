"""The Neo4j graph store."""
