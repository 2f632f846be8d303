"""Teaching the marker. No one has drawn marks on the photos, so filters and painted signs stand in."""
