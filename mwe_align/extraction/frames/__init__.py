"""Mining of frames: correlatives such as `not only […] but also`, and templates with wide slots."""
