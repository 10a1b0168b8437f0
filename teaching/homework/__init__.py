"""Homework sheets (problem sets), and the notebooks generated from them.

A student's parameters are drawn from their id and the seed word, the Makefile's WORD variable.
"""
