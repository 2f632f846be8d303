"""One file per architecture. Every network takes RGB in 0..1, shaped (batch, 3, height, width)."""
