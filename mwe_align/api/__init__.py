"""One function for each command. Only here are the stages strung together."""
