package io.rondo.examples.sns;

import io.rondo.core.transport.Address;
import io.rondo.examples.cli.Terminal;
import io.rondo.examples.home.NetworkOptions;
import io.rondo.sns.web.Seat;
import io.rondo.sns.web.WebClient;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The {@code --http} option, to mix into a command that serves the web client. */
final class HttpOption {
  @Option(
      names = "--http",
      paramLabel = "HOST:PORT",
      description = "Where the browser connects (default: any free port on 127.0.0.1).")
  private Address http = new Address("127.0.0.1", 0);

  WebClient start(Seat seat, Path folder, Terminal terminal) throws IOException {
    if (!NetworkOptions.isLoopback(http)) {
      terminal.note(
          "The pages are not encrypted: whoever can listen in on %s can act as you.", http);
    }
    return WebClient.start(seat, folder, http.toString());
  }
}
