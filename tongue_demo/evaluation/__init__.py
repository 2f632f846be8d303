"""Scoring weights through the whole pipeline."""
