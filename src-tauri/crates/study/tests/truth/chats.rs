//! Chat messages, coding agents' transcripts and traces.
