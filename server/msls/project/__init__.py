"""Settings, discovery, buffers, imports and the disk cache: all of the analyser's I/O."""
