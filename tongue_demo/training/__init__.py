"""Fitting and calibration. Serving never imports this package."""
