"""What differs between languages, as data: a folder for each, and `any` for what they share."""
