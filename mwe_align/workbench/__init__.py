"""Closer looks at a corpus or a list: explain, concordance, sketch, equivalents, align and the report."""
