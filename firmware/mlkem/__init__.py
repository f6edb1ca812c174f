"""ML-KEM, as FIPS 203 defines it."""
