package io.rondo.examples.sns;

import io.rondo.core.transport.Address;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.home.NetworkOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say how this device takes part in the ring, to mix into a command. */
final class DeviceOptions {
  @Mixin NetworkOptions network = new NetworkOptions();

  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      description = "Where the club's other computers connect to this one. It is remembered.")
  @Nullable Address listen;

  @Option(
      names = "--advertise",
      paramLabel = "HOST:PORT",
      description = "What they are to dial, if not the address listened on.")
  @Nullable Address advertise;

  /** The node may start much later, when nobody is looking at the terminal. */
  void checkListen() {
    if (listen == null) {
      return;
    }
    try {
      new ServerSocket(listen.port(), 1, InetAddress.getByName(listen.host())).close();
    } catch (IOException e) {
      throw Failure.badInput("cannot listen on %s: %s", listen, e.getMessage()).causedBy(e);
    }
  }
}
