package io.rondo.sns;

import static com.google.common.base.Preconditions.checkArgument;

/** Who may read a post. Its text form is stored with the post, where every node can see it. */
public sealed interface Audience {
  /** The greatest number of steps. */
  int MAX_STEPS = 6;

  /** Returns the author's own devices. */
  static Audience onlyMe() {
    return new Steps(0);
  }

  /** Returns the author's friends. */
  static Audience friends() {
    return new Steps(1);
  }

  /** Returns the author's friends and theirs. */
  static Audience friendsOfFriends() {
    return new Steps(2);
  }

  /** Returns those within {@code steps} friendships of the author. */
  static Audience within(int steps) {
    return new Steps(steps);
  }

  /** Returns the readers of a community's board. */
  static Audience community(String name) {
    return new Board(name);
  }

  /** Returns every member, and every node of the network: such a post is not encrypted. */
  static Audience everyone() {
    return new Everyone();
  }

  /**
   * Reads an audience's {@code toString()}: "everyone", "steps/N" or "community/NAME".
   *
   * @throws IllegalArgumentException if it is anything else
   */
  static Audience parse(String text) {
    if (text.equals("everyone")) {
      return everyone();
    }
    if (text.startsWith("community/")) {
      return community(text.substring("community/".length()));
    }
    checkArgument(text.matches("steps/\\d"), "'%s' is no audience", text);
    return within(Integer.parseInt(text.substring("steps/".length())));
  }

  /**
   * The author and those within {@code steps} friendships, but for those whom the author blocks.
   */
  record Steps(int steps) implements Audience {
    /** Checks the number. */
    public Steps {
      checkArgument(
          steps >= 0 && steps <= MAX_STEPS, "steps are from 0 to %s, got %s", MAX_STEPS, steps);
    }

    @Override
    public String toString() {
      return "steps/" + steps;
    }
  }

  /** Those who can read the board of {@code community}, which is where the post appears. */
  record Board(String community) implements Audience {
    /** Refuses a blank name. */
    public Board {
      checkArgument(!community.isBlank(), "a community needs a name");
    }

    @Override
    public String toString() {
      return "community/" + community;
    }
  }

  /** Anyone. */
  record Everyone() implements Audience {
    @Override
    public String toString() {
      return "everyone";
    }
  }
}
