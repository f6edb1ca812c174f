"""ML-KEM's programs for the coprocessor. Algorithms are numbered as in FIPS 203.

Commands for the NTT unit's processor wait in its queue, so they are written before the hashes and
moves that supply them.
"""
