"""Passes over one matrix that several kernels need."""
