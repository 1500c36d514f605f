package io.rondo.sns.web.view;

/**
 * The nodes that hold the network's data.
 *
 * @param count 0 if none can be reached, and less before the first look
 * @param local whether they can be reached from this machine only
 */
public record Holders(int count, boolean local) {
  /** What is known before the first look. */
  public static final Holders UNKNOWN = new Holders(-1, false);

  private static final int WANTED_COPIES = 3;

  /** Says whether the network works, and has too few members for three copies. */
  public boolean areTooFew() {
    return count > 0 && count < WANTED_COPIES;
  }
}
