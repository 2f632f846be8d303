"""Decoding a photo, its colour, its limits, and windows onto it."""
