"""Runs the stages in order, on threads or on a cluster. No other part of extraction knows of futures."""
