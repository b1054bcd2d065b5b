"""Word-order domains: climbing, the members of each domain, and their classes."""
