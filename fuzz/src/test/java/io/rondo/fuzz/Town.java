package io.rondo.fuzz;

import io.rondo.core.identity.Warden;
import io.rondo.pki.CaBuilder;
import io.rondo.pki.CertificateAuthority;
import io.rondo.pki.network.Machine;
import io.rondo.pki.network.NetworkCa;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Set;

/** A network that a CA runs. Its keys stay in the working directory, and its clock stands still. */
public final class Town {
  static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

  public final CertificateAuthority ca;
  public final NetworkCa network;

  public Town() {
    Path folder = Path.of("ca").toAbsolutePath();
    CaBuilder builder = CertificateAuthority.at(folder).clock(InstantSource.fixed(NOW));
    ca = CertificateAuthority.exists(folder) ? builder.open() : builder.createRoot("Town");
    network = NetworkCa.of(ca, Inputs.identity(0), InstantSource.fixed(NOW));
  }

  public Warden wardenOf(String name) {
    Path folder = Path.of(name).toAbsolutePath();
    Machine machine =
        Machine.exists(folder) ? Machine.open(folder) : network.enrol(name, Set.of("hub"), folder);
    return (Warden) machine.network().authority();
  }
}
