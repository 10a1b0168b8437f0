"""Grade submitted notebooks from their outputs, without executing student code.

"Marks" is the British term for grades.
"""
