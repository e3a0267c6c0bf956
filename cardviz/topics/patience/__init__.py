"""Patience sorting, and the longest increasing subsequence."""
