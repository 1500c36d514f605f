package io.rondo.pki.trust;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import io.rondo.core.Buckets;
import io.rondo.core.SetBucket;
import io.rondo.core.async.Futures;
import io.rondo.core.error.UnavailableException;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.SigningKey;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Has the machines that hold one identity change its record in turn, by Burns's one-bit algorithm:
 * each raises a flag, lowers it while an earlier one is up, and goes on once its own is alone.
 *
 * <p>Any node can write to the set of flags, so they are signed, and have an end. One that meddles
 * can therefore let two changes overlap, but cannot hold up a revocation for longer than a lease.
 *
 * <pre>
 * flag = end:8 nonce:8 signature:64
 * </pre>
 */
final class Turns {
  private static final String PURPOSE = "rondo trust turn";
  private static final Duration LEASE = Duration.ofMinutes(1);
  private static final int MAX_LOOKS = 1000;
  private static final int SIGNED_BYTES = 2 * Long.BYTES;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final SetBucket<byte[]> flags;
  private final String web;
  private final InstantSource clock;

  Turns(Buckets ring, String web, InstantSource clock) {
    flags = ring.sets("rondo/trust-turns", byte[].class);
    this.web = web;
    this.clock = clock;
  }

  /** Runs {@code change} while no other machine changes {@code owner}'s record. */
  <T> CompletableFuture<T> take(Identity owner, Supplier<CompletableFuture<T>> change) {
    Turn turn = new Turn(owner);
    CompletableFuture<T> changed = turn.raise(MAX_LOOKS).thenCompose(alone -> change.get());
    return changed
        .handle((result, failure) -> true)
        // A flag that cannot be lowered lapses.
        .thenCompose(ended -> Futures.recover(turn.lower(), failure -> Futures.done()))
        .thenCompose(lowered -> changed);
  }

  private final class Turn {
    private final Identity owner;
    private final String key;
    private final byte[] own;

    Turn(Identity owner) {
      this.owner = owner;
      key = owner.id() + "/" + web;
      byte[] head =
          Bytes.concat(
              Longs.toByteArray(clock.instant().plus(LEASE).toEpochMilli()),
              Longs.toByteArray(RANDOM.nextLong()));
      own = Bytes.concat(head, owner.sign(PURPOSE, messageOf(head)));
    }

    CompletableFuture<Void> raise(int looks) {
      return flags.add(key, own, LEASE).thenCompose(added -> look(true, looks));
    }

    CompletableFuture<Void> lower() {
      return flags.remove(key, own);
    }

    /** It reads one page only, so that a flood of forgeries costs little. */
    private CompletableFuture<Void> look(boolean raised, int looks) {
      if (looks == 0) {
        throw new UnavailableException(
            "another machine is changing this identity's endorsements; try again in a minute");
      }
      return flags
          .page(key)
          .thenCompose(
              page -> {
                List<byte[]> rivals = page.items().stream().filter(this::isRival).toList();
                if (rivals.stream().anyMatch(flag -> Arrays.compareUnsigned(flag, own) < 0)) {
                  return raised
                      ? lower().thenCompose(lowered -> look(false, looks - 1))
                      : look(false, looks - 1);
                }
                if (!raised) {
                  return raise(looks - 1);
                }
                return rivals.isEmpty() ? Futures.done() : look(true, looks - 1);
              });
    }

    private boolean isRival(byte[] flag) {
      return flag.length == own.length
          && !Arrays.equals(flag, 0, SIGNED_BYTES, own, 0, SIGNED_BYTES)
          && ByteBuffer.wrap(flag).getLong() > clock.millis()
          && SigningKey.fromBytes(owner.encodedPublicKey())
              .verifies(
                  PURPOSE, messageOf(flag), Arrays.copyOfRange(flag, SIGNED_BYTES, flag.length));
    }

    private byte[] messageOf(byte[] flag) {
      return Bytes.concat(Arrays.copyOf(flag, SIGNED_BYTES), web.getBytes(UTF_8));
    }
  }
}
