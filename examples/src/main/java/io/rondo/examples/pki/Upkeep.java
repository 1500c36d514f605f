package io.rondo.examples.pki;

import com.google.common.base.Throwables;
import com.google.common.collect.Sets;
import io.rondo.core.Node;
import io.rondo.examples.cli.Terminal;
import io.rondo.pki.CertificateAuthority;
import io.rondo.pki.Publisher;
import io.rondo.pki.Repository;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;

/** What a running CA does over and over: it keeps the ring fresh, and warns of expiries. */
final class Upkeep {
  private static final Duration WARNING_PERIOD = Duration.ofHours(1);

  private final Callable<List<CertificateAuthority>> authorities;
  private final Repository repository;
  private final Terminal terminal;
  private final Map<CertificateAuthority, Publisher> publishers = new HashMap<>();
  private Instant nextWarnings = Instant.MIN;
  private Set<String> troubles = Set.of();

  /** {@code authorities} is asked at each round, so that a new intermediate is served too. */
  Upkeep(Callable<List<CertificateAuthority>> authorities, Node node, Terminal terminal) {
    this.authorities = authorities;
    this.repository = Repository.on(node);
    this.terminal = terminal;
  }

  /** Does one round, and waits for it. Trouble is told once, and the next round tries again. */
  void run() {
    Set<String> met = new LinkedHashSet<>();
    try {
      List<CertificateAuthority> all = authorities.call();
      all.forEach(ca -> publish(ca).ifPresent(met::add));
      if (Instant.now().isAfter(nextWarnings)) {
        nextWarnings = Instant.now().plus(WARNING_PERIOD);
        all.stream()
            .flatMap(ca -> ca.warnings().stream())
            .distinct()
            .forEach(line -> terminal.note("Warning: %s", line));
      }
    } catch (Exception e) {
      met.add(String.valueOf(e.getMessage()));
    }
    Sets.difference(met, troubles)
        .forEach(why -> terminal.note("Cannot publish, and still trying: %s", why));
    if (met.isEmpty() && !troubles.isEmpty()) {
      terminal.note("Publishing again.");
    }
    troubles = met;
  }

  private Optional<String> publish(CertificateAuthority ca) {
    try {
      publishers.computeIfAbsent(ca, same -> new Publisher(ca, repository)).publishDue().join();
      return Optional.empty();
    } catch (RuntimeException e) {
      return Optional.of(String.valueOf(Throwables.getRootCause(e).getMessage()));
    }
  }
}
