"""Writing ports to disk, and recognising them there."""
