package io.rondo.sns.web.view;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * The friend graph around one person, laid out as two rings: friends, and friends of friends. Each
 * friend has a wedge as wide as those who are reached through them need, so no two discs overlap.
 *
 * @param leftOut how many people within two steps there was no room for
 */
public record FriendPicture(List<Disc> discs, List<Tie> ties, int leftOut) {
  private static final int INNER_RING = 165;
  private static final int OUTER_RING = 275;

  /** Room for a disc and its name. */
  private static final int MARGIN = 55;

  /** As many discs as fit on the inner ring, where each wedge has at most one. */
  private static final int MAX_WEDGES = 20;

  /** Discs on the outer ring may be twice as dense. */
  private static final int PER_WEDGE = 2;

  /** A person at a place, {@code steps} from the centre. */
  public record Disc(Face face, int x, int y, int steps) {
    /** Returns the radius. */
    public int radius() {
      return steps == 0 ? 30 : steps == 1 ? 21 : 16;
    }
  }

  /** A friendship. */
  public record Tie(Disc from, Disc to) {
    /** Says whether it is one of the centre's own. */
    public boolean isDirect() {
      return from.steps() == 0;
    }
  }

  /** A rectangle, from its top left corner. */
  public record Box(int x, int y, int width, int height) {}

  /** Returns the part of the plane that has something in it. */
  public Box box() {
    IntSummaryStatistics x = discs.stream().mapToInt(Disc::x).summaryStatistics();
    IntSummaryStatistics y = discs.stream().mapToInt(Disc::y).summaryStatistics();
    return new Box(
        x.getMin() - MARGIN,
        y.getMin() - MARGIN,
        x.getMax() - x.getMin() + 2 * MARGIN,
        y.getMax() - y.getMin() + 2 * MARGIN);
  }

  /** Lays out the people within two steps of {@code centre}. */
  public static FriendPicture around(Face centre, Function<Face, Collection<Face>> friendsOf) {
    Collection<Face> friends = friendsOf.apply(centre);
    Set<Face> seen = new HashSet<>(friends);
    seen.add(centre);
    Map<Face, List<Face>> branches = new LinkedHashMap<>();
    int spare = Math.max(0, MAX_WEDGES - friends.size());
    for (Face friend : friends) {
      List<Face> beyond = friendsOf.apply(friend).stream().filter(seen::add).toList();
      if (branches.size() < MAX_WEDGES) {
        List<Face> shown = beyond.stream().limit((1L + spare) * PER_WEDGE).toList();
        spare -= wedges(shown) - 1;
        branches.put(friend, shown);
      }
    }

    Map<Face, Disc> discs = new LinkedHashMap<>();
    discs.put(centre, disc(centre, 0, 0));
    double wedge = 2 * Math.PI / branches.values().stream().mapToInt(FriendPicture::wedges).sum();
    double start = 0;
    for (Map.Entry<Face, List<Face>> branch : branches.entrySet()) {
      List<Face> beyond = branch.getValue();
      double width = wedge * wedges(beyond);
      double middle = start + width / 2;
      double gap = Math.min(width / Math.max(1, beyond.size()), Math.PI / 6);
      discs.put(branch.getKey(), disc(branch.getKey(), 1, middle));
      for (int i = 0; i < beyond.size(); i++) {
        discs.put(
            beyond.get(i), disc(beyond.get(i), 2, middle + gap * (i - (beyond.size() - 1) / 2.0)));
      }
      start += width;
    }
    return new FriendPicture(
        List.copyOf(discs.values()), ties(discs, friendsOf), seen.size() - discs.size());
  }

  private static int wedges(List<Face> beyond) {
    return Math.max(1, (beyond.size() + PER_WEDGE - 1) / PER_WEDGE);
  }

  private static Disc disc(Face face, int steps, double angle) {
    int ring = steps == 0 ? 0 : steps == 1 ? INNER_RING : OUTER_RING;
    return new Disc(
        face,
        (int) Math.round(-ring * Math.cos(angle)),
        (int) Math.round(-ring * Math.sin(angle)),
        steps);
  }

  private static List<Tie> ties(Map<Face, Disc> discs, Function<Face, Collection<Face>> friendsOf) {
    List<Tie> ties = new ArrayList<>();
    Set<Face> done = new HashSet<>();
    for (Disc from : discs.values()) {
      done.add(from.face());
      for (Face friend : friendsOf.apply(from.face())) {
        Disc to = discs.get(friend);
        if (to != null && !done.contains(friend)) {
          ties.add(new Tie(from, to));
        }
      }
    }
    return ties;
  }
}
