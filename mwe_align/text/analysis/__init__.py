"""Turns passages of text into a Corpus of tokens, sentences, lemmas and tags. Start at `analyser`."""
