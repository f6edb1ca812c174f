"""ML-KEM's arithmetic (FIPS 203): transforms, products, both samplers and compression."""
