"""Data, augmentation, fitting and scoring. Serving never imports this package."""
