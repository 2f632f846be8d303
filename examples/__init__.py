"""The synthetic pictures, and the scripts that make them."""
