"""The statistical methods, one module each. They take numbers and return numbers.

Start with ``bayes_table``, ``beta`` and ``hypothesis_tests``, which has the z-test.
"""
