"""Writers of results: tables for programs and terminals, workbooks, termbases and web pages."""
