"""The polynomial arithmetic of FIPS 203: transforms, products, both samplers and compression."""
