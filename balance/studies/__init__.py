"""A package for each command. docs/architecture.md says how a study is laid out."""
