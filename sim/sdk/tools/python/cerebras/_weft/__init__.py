"""What lies behind the package and the tools. None of it is for scripts to import."""
