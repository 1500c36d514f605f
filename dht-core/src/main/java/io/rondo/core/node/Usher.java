package io.rondo.core.node;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.error.LimitExceededException;
import io.rondo.core.error.UnavailableException;
import io.rondo.core.identity.Positions;
import io.rondo.core.ring.Neighbourhood;
import io.rondo.core.ring.Ring;
import io.rondo.core.routing.internal.Found;
import io.rondo.core.routing.internal.Lookups;
import io.rondo.core.runtime.Attempts;
import io.rondo.core.runtime.Loop;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Rpc;
import io.rondo.core.transport.internal.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Tells a {@link Scout} which of its keys would even the load most.
 *
 * <p>Members that start together all see the same ring, and would crowd into its one widest gap. So
 * an usher counts the places that it has lately given out as taken. It does so even before it has
 * joined. Its answer is only advice: the ring and the store are right with any ids.
 */
final class Usher {
  /** Asks when the usher started, by its wall clock, so that scouts can agree on the eldest. */
  static final Rpc<Boolean, Long> SINCE = Rpc.control("ring/usher/1", Boolean.class, Long.class);

  /** Offers positions, and is answered with the best of them. */
  static final Rpc<long[], Long> PLACE = Rpc.control("ring/place/1", long[].class, Long.class);

  static final int MAX_OFFERED = 32;

  private static final int MAX_RESERVED = 256;
  private static final Duration RESERVATION = Duration.ofMinutes(1);

  private record Place(long position, Neighbourhood around) {}

  private final Loop loop;
  private final Peer self;
  private final Ring ring;
  private final Lookups lookups;
  private final int copies;
  private final List<Long> reserved = new ArrayList<>();

  private Usher(Transport transport, Ring ring, Lookups lookups, int copies) {
    this.loop = transport.loop();
    this.self = transport.self();
    this.ring = ring;
    this.lookups = lookups;
    this.copies = copies;
  }

  static void serve(Transport transport, Ring ring, Lookups lookups, int copies) {
    Usher usher = new Usher(transport, ring, lookups, copies);
    long since = transport.loop().wallMillis();
    transport.serve(SINCE, (from, asking) -> completedFuture(since));
    transport.serve(PLACE, (from, offered) -> usher.place(offered));
  }

  private CompletableFuture<Long> place(long[] offered) {
    if (offered.length > MAX_OFFERED) {
      throw new LimitExceededException(
          "at most " + MAX_OFFERED + " positions may be offered, got " + offered.length);
    }
    return Attempts.gather(
            Arrays.stream(offered).boxed().toList(),
            position -> around(position).thenApply(around -> new Place(position, around)))
        .thenApply(this::reserveBest);
  }

  private CompletableFuture<Neighbourhood> around(long position) {
    Neighbourhood own = ring.hasJoined() ? ring.neighbourhood() : Neighbourhood.alone(self);
    return own.isWholeRing()
        ? completedFuture(own)
        : lookups.find(position, true).thenApply(Found::around);
  }

  private Long reserveBest(List<Place> places) {
    Long best =
        places.stream()
            .max(Comparator.comparingDouble(this::benefit))
            .orElseThrow(() -> new UnavailableException("none of the positions could be looked up"))
            .position();
    if (reserved.size() < MAX_RESERVED) {
      reserved.add(best);
      loop.schedule(RESERVATION, () -> reserved.remove(best));
    }
    return best;
  }

  /** Members hold several ranges' data and own one range's requests, so both count. */
  private double benefit(Place place) {
    double[] ahead =
        Stream.concat(place.around().members().stream().map(Peer::position), reserved.stream())
            .distinct()
            .mapToDouble(taken -> Positions.toShare(Positions.clockwise(place.position(), taken)))
            .sorted()
            .toArray();
    return relief(ahead, Math.min(copies, ahead.length)) + relief(ahead, 1);
  }

  /**
   * Returns by how much a newcomer lowers the sum of the squares of the members' loads, if each
   * holds {@code ranges} in a row.
   *
   * @param ahead how far clockwise from the newcomer the members are, nearest first
   */
  private static double relief(double[] ahead, int ranges) {
    // The stretch whose loads change, with the newcomer at 0 and in the middle.
    double[] line = new double[2 * ranges + 1];
    for (int i = 1; i <= ranges; i++) {
      line[ranges - i] = ahead[ahead.length - i] - 1;
      line[ranges + i] = ahead[i - 1];
    }
    double relief = 0;
    for (int i = 0; i < ranges; i++) {
      relief += Math.pow(line[i + ranges + 1] - line[i], 2);
    }
    for (int i = 0; i <= ranges; i++) {
      relief -= Math.pow(line[i + ranges] - line[i], 2);
    }
    return relief;
  }
}
