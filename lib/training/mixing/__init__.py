"""Endless varied pairs of noisy and clean audio from the corpus."""
