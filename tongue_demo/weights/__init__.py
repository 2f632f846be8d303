"""A weights folder: loading and saving it, its manifest and its card."""
