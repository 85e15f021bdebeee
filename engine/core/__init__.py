"""What every part of the engine uses: settings, errors, blocks, safe writing and compiling."""
