"""Word alignment: the IBM models, the HMM, and the joint model that is the default.

Side 0 is the source and side 1 the target. Direction `d` is given side `d` and generates the other.
"""
