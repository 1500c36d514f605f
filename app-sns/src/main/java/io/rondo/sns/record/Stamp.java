package io.rondo.sns.record;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.math.BigInteger;
import java.time.InstantSource;

/**
 * A Lamport time that follows the wall clock. It has no greatest value, which a stolen device could
 * write so that nothing could ever replace it.
 */
public record Stamp(BigInteger time) implements Comparable<Stamp> {
  /** Before all others. */
  public static final Stamp ZERO = new Stamp(BigInteger.ZERO);

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static Stamp fromBytes(byte[] bytes) {
    return new Stamp(new BigInteger(1, bytes));
  }

  @JsonValue
  byte[] toBytes() {
    return time.toByteArray();
  }

  /** Returns the very next one, which all who write unaware of each other then share. */
  public Stamp successor() {
    return new Stamp(time.add(BigInteger.ONE));
  }

  /** Returns a later one. */
  public Stamp next(InstantSource clock) {
    return new Stamp(time.add(BigInteger.ONE).max(BigInteger.valueOf(clock.millis())));
  }

  @Override
  public int compareTo(Stamp other) {
    return time.compareTo(other.time);
  }
}
