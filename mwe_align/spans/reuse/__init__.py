"""The passages that the documents of a corpus share."""
