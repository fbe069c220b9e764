"""The command line. Each module imports the numerical libraries only once its command runs."""
