"""The two papers' segmenters, and the VGG encoder that they share."""
