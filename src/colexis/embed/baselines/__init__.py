"""The papers' baseline methods, and mappings between word vector spaces."""
