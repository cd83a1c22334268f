"""Readers of running text: plain and tagged files, tables, pairs, bitexts and indexes."""
