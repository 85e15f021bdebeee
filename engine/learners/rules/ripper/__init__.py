"""RIPPER, as Weka's JRip learns it."""
