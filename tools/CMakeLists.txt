# The flopgate command. It knows only Google Benchmark's flags and JSON.
