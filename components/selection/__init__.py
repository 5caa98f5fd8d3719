"""Selection schemes. Each module here is imported by `check`, so none imports a kernel at its top."""
