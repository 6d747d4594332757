"""The cache, background jobs and a shared server's limits."""
