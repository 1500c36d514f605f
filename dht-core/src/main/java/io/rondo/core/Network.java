package io.rondo.core;

import static com.google.common.base.Preconditions.checkArgument;

import io.rondo.core.identity.Authority;
import io.rondo.core.identity.Secret;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** A set of nodes that admit each other. A node talks to nobody outside its network. */
public final class Network {
  private final Authority authority;
  private final boolean open;

  private Network(Authority authority, boolean open) {
    this.open = open;
    this.authority = authority;
  }

  /**
   * Returns the network of everyone who holds the secret in {@code file}, as written by {@link
   * Secret#write} or {@code rondo secret}.
   *
   * @throws UncheckedIOException if the file cannot be read
   * @throws IllegalArgumentException if it holds no secret
   */
  public static Network withSecret(Path file) {
    return withSecret(Secret.read(file));
  }

  /** Returns the network of everyone who holds {@code secret}. */
  public static Network withSecret(Secret secret) {
    return new Network(Authority.ofSecret(secret), false);
  }

  /** Returns the network that anyone who knows {@code name} can join, read and write. */
  public static Network open(String name) {
    checkArgument(!name.isBlank(), "an open network needs a name");
    return new Network(Authority.ofName(name), true);
  }

  /** Returns a network that a certificate authority runs, as one machine has a part in it. */
  public static Network runBy(Registrar registrar) {
    return new Network(registrar, false);
  }

  /** Says whether anyone can join, in which case members set each writer a quota by default. */
  public boolean isOpen() {
    return open;
  }

  /** Returns what decides who belongs. */
  public Authority authority() {
    return authority;
  }

  @Override
  public String toString() {
    return "Network[" + authority.fingerprint().substring(0, 8) + "]";
  }
}
