"""What every other folder needs: errors, settings, arrays, tags, threads and the result's type."""
