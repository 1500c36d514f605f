package io.rondo.sns.record;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.toSet;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.PublicIdentity;
import io.rondo.sns.AccountId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Keys for changing sets of readers. A ring is one document: its current key sealed to each reader,
 * and under that key all the older ones.
 */
public final class Keyrings {
  private static final int CACHED_RINGS = 10_000;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Ring(String current, String basis, List<Sealed> seals, byte[] keys) {
    Set<NodeId> readers() {
      return seals.stream().map(Sealed::reader).collect(toSet());
    }
  }

  /** What anyone can see of a ring: its readers, and the ids of its versions' current keys. */
  public record Outline(Set<NodeId> readers, List<String> current) {}

  private record Name(AccountId owner, String ring) {
    String document() {
      return "keys/" + ring;
    }

    String context() {
      return owner + "/" + document();
    }
  }

  private final AccountId self;
  private final Documents documents;
  private final Supplier<Map<NodeId, Identity>> identities;
  private final Batches<Name, Name, List<Ring>> reads;
  private final Cache<Name, Keys> opened =
      CacheBuilder.newBuilder().maximumSize(CACHED_RINGS).build();

  /** Opens them for an account, which reads with {@code identities}. */
  public Keyrings(AccountId self, Documents documents, Supplier<Map<NodeId, Identity>> identities) {
    this.self = self;
    this.documents = documents;
    this.identities = identities;
    reads = new Batches<>((name, all) -> documents.read(name.owner, name.document(), Ring.class));
  }

  /** Reads a ring, and returns its keys if they are sealed to us. */
  public CompletableFuture<Optional<Keys>> open(AccountId owner, String ring) {
    Name name = new Name(owner, ring);
    return reads.submit(name, name).thenApply(versions -> merged(name, unlock(name, versions)));
  }

  /** Returns a ring's keys as they were last seen here. */
  public Optional<Keys> known(AccountId owner, String ring) {
    return Optional.ofNullable(opened.getIfPresent(new Name(owner, ring)));
  }

  /** Returns one key of a ring, with no round trip if it has been seen. */
  public CompletableFuture<Optional<ContentKey>> find(AccountId owner, String ring, String id) {
    return Maybe.orElse(
        completedFuture(known(owner, ring).flatMap(keys -> keys.find(id))),
        () -> open(owner, ring).thenApply(found -> found.flatMap(keys -> keys.find(id))));
  }

  /** Reads a ring, whether or not it is sealed to us. */
  public CompletableFuture<Optional<Outline>> outline(AccountId owner, String ring) {
    Name name = new Name(owner, ring);
    return reads
        .submit(name, name)
        .thenApply(
            versions ->
                versions.isEmpty()
                    ? Optional.empty()
                    : Optional.of(
                        new Outline(
                            versions.get(0).readers(),
                            versions.stream().map(Ring::current).toList())));
  }

  /** As {@link #keysFor}, for the current key. */
  public CompletableFuture<ContentKey> keyFor(
      String ring, Supplier<CompletableFuture<Readers>> readers) {
    return keysFor(ring, readers).thenApply(Keys::current);
  }

  /**
   * Brings one of this account's rings up to date: seals its key to newcomers, and replaces it if
   * anyone is gone. The readers must include this account.
   *
   * <p>They are asked for after the ring is read. So if they are read afresh, a key that another
   * device made to shut someone out is never sealed to that person from an older list.
   */
  public CompletableFuture<Keys> keysFor(
      String ring, Supplier<CompletableFuture<Readers>> readers) {
    Name name = new Name(self, ring);
    AtomicReference<Keys> result = new AtomicReference<>();
    return documents
        .revise(
            name.document(),
            Ring.class,
            versions -> readers.get().thenApply(wanted -> renew(name, versions, wanted, result)))
        .thenApply(
            written -> {
              Keys keys = requireNonNull(result.get());
              opened.put(name, keys);
              return keys;
            });
  }

  private Optional<Ring> renew(
      Name name, List<Ring> versions, Readers wanted, AtomicReference<Keys> result) {
    Map<NodeId, PublicIdentity> readers = new LinkedHashMap<>();
    wanted.keys().forEach(reader -> readers.put(reader.id(), reader));
    List<Keys> held = unlock(name, versions);
    Optional<Keys> before = merged(name, held);
    Readers.Basis now = wanted.basis().orElse(new Readers.Basis("", false));
    String basis = now.strict() || versions.isEmpty() ? now.digest() : versions.get(0).basis;
    boolean sound =
        before.isPresent()
            && held.size() == versions.size()
            && held.stream().noneMatch(keys -> keys.older().contains(before.get().current()))
            && versions.stream()
                .allMatch(
                    it -> it.basis.equals(basis) && readers.keySet().containsAll(it.readers()));
    ContentKey current = sound ? before.get().current() : ContentKey.generate();
    List<ContentKey> older =
        Stream.concat(before.map(Keys::all).orElse(List.of()).stream(), wanted.extra().stream())
            .filter(key -> !key.equals(current))
            .distinct()
            .toList();
    Keys keys = new Keys(current, older, wanted.barred());
    result.set(keys);

    List<Sealed> seals = new ArrayList<>();
    versions.stream()
        .filter(version -> version.current.equals(keys.current().id()))
        .flatMap(version -> version.seals.stream())
        .filter(seal -> readers.remove(seal.reader()) != null)
        .forEach(seals::add);
    if (readers.isEmpty() && held.equals(List.of(keys))) {
      return Optional.empty();
    }
    seals.addAll(
        List.copyOf(readers.values()).parallelStream()
            .map(reader -> seal(name, reader, keys.current()))
            .toList());
    byte[] locked = keys.current().encrypt(name.context(), Format.encode(keys));
    return Optional.of(new Ring(keys.current().id(), sound ? basis : now.digest(), seals, locked));
  }

  /** A reader who publishes a key that nothing can be sealed to harms nobody else. */
  private static Sealed seal(Name name, PublicIdentity reader, ContentKey key) {
    try {
      return Sealed.of(reader, name.context(), key);
    } catch (IllegalArgumentException e) {
      return new Sealed(reader.id(), new byte[0]);
    }
  }

  private Optional<Keys> merged(Name name, List<Keys> held) {
    if (held.isEmpty()) {
      return Optional.empty();
    }
    Keys keys = Keys.merge(held);
    opened.put(name, keys);
    return Optional.of(keys);
  }

  private List<Keys> unlock(Name name, List<Ring> versions) {
    return versions.stream().flatMap(version -> unlock(name, version).stream()).toList();
  }

  private Optional<Keys> unlock(Name name, Ring ring) {
    Map<NodeId, Identity> own = identities.get();
    Optional<Keys> known = Optional.ofNullable(opened.getIfPresent(name));
    return ring.seals.stream()
        .filter(seal -> own.containsKey(seal.reader()))
        .findFirst()
        .flatMap(
            seal ->
                known
                    .flatMap(keys -> keys.find(ring.current))
                    .or(() -> seal.open(own, name.context(), ContentKey.class)))
        .flatMap(key -> key.decrypt(name.context(), ring.keys))
        .flatMap(bytes -> Format.decode(bytes, Keys.class));
  }
}
