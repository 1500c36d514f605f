package io.rondo.sns.web;

/** Ends a request with a status, and the text that has the message as its key. */
final class Complaint extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int status;

  Complaint(int status, String key) {
    super(key);
    this.status = status;
  }

  int status() {
    return status;
  }
}
