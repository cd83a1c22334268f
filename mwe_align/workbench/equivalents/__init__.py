"""Finds how a translation memory renders the entries of a lexicon. Start at `stages`."""
