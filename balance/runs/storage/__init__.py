"""A run as it is kept: its manifest, its blocks and their checksums."""
