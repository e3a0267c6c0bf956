"""The course: a folder for each subject, built on the engine as anybody's could be.

In each, `plain.py` is the algorithm as it is taught, and trusts its input; `api.py` checks it.
"""
