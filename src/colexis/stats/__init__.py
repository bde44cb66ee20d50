"""Statistical routines on arrays, independent of projects and lexicons."""
