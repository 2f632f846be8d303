"""One module per step from a photo to its readings, in the order of docs/method.md."""
