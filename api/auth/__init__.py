"""Who may do what: users, roles, login sessions, and the guards against guessing and forgery."""
