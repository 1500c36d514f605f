package io.rondo.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.rondo.core.identity.Positions;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RealPlacementTest {
  @RegisterExtension final RealNodes nodes = new RealNodes();

  /** One random key in two passes; the best of 32 fails once in four billion times. */
  @ParameterizedTest
  @ValueSource(booleans = {false, false, false, true, true, true})
  void aSecondMemberSettlesOnTheFarSide(boolean onDisk, @TempDir Path folder) {
    Node founder = nodes.founder();
    Node.Builder builder = nodes.builder().join(founder.address());
    Node second = nodes.ready(onDisk ? builder.dataDirectory(folder) : builder);
    long apart = Positions.clockwise(founder.self().position(), second.self().position());
    assertThat(Positions.toShare(apart)).isBetween(0.25, 0.75);
    second.halt();
  }
}
