"""Small circuits from which the fabric and the units are built."""
