package io.rondo.sns;

/**
 * A community as this member sees it.
 *
 * @param name one line of up to 100 characters, as its founder spelled it
 * @param about up to 10,000 characters, which anyone can read
 * @param size how many members it has
 * @param contested whether someone else claims the name too, so that a newcomer should make sure of
 *     the administrator
 */
public record Community(
    String name,
    String about,
    Access access,
    Person administrator,
    int size,
    Role role,
    boolean contested) {
  /** Who may join and read. It never changes. */
  public enum Access {
    /** Anyone joins at once, and nothing is encrypted. */
    OPEN,
    /** The administrator approves each member, and only members hold the key. */
    CLOSED
  }

  /** What this member is to a community. */
  public enum Role {
    /** Signs the list of members. */
    ADMINISTRATOR,
    /** Reads and writes. */
    MEMBER,
    /** Has asked to join, and waits. */
    ASKED,
    /** None of these. */
    NONE
  }

  /** Says whether this member may write in it. */
  public boolean isMember() {
    return role == Role.ADMINISTRATOR || role == Role.MEMBER;
  }

  /** Returns the audience of a post on its board. */
  public Audience board() {
    return Audience.community(name);
  }
}
