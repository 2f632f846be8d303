"""Label sheets, masks and folders of photos."""
