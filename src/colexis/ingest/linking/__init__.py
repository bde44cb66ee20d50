"""Link the senses of dictionary entries to Concepticon concepts and WordNet synsets."""
