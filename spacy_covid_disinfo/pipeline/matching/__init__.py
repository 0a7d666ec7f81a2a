"""What the platform, media type and veracity matchers share."""
