package io.rondo.sns;

/** A file of a post, which {@link Posts#download} fetches by its place in the post's list. */
public record Attachment(String name, String mediaType, long size) {}
