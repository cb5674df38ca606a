"""What `pbem doctor` tries. Every check does the real thing, and says what to fix."""
