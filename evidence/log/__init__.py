"""The signed log, the store that holds it, and its verification."""
