"""What docs/clients.md promises of the client libraries, against real servers."""
