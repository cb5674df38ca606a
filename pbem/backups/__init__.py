"""This package takes, keeps and restores backups. docs/backups.md is its manual."""
